// Part of of_type.h: the atomics of a type of 32 or 64 bits.
#define ATOMIC(operation, ...)                                                                     \
  __scoped_atomic_##operation(__VA_ARGS__, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)

// Every memory order except relaxed, which is 0, gets a fence on both sides.
INLINE auto in_order(int order, auto access) {
  if (order) __threadfence();
  auto result = access();
  if (order) __threadfence();
  return result;
}

INLINE T exchange(T *at, T x) {
  return from_bits<T>(ATOMIC(exchange_n, reinterpret_cast<Bits<T> *>(at), bits_of(x)));
}
INLINE T exchange_if(T *at, T expected, T x) {
  Bits<T> found = bits_of(expected);
  ATOMIC(compare_exchange_n, reinterpret_cast<Bits<T> *>(at), &found, bits_of(x), false,
         __ATOMIC_RELAXED);
  return from_bits<T>(found);
}
INLINE bool try_exchange(T *at, T *expected, T x, int order) {
  T wanted = *expected;
  *expected = in_order(order, [&] { return exchange_if(at, wanted, x); });
  return bits_of(*expected) == bits_of(wanted);
}

EACH(T, atomic_xchg, T *at, T x) { return exchange(at, x); }
EACH(T, atomic_cmpxchg, T *at, T expected, T x) { return exchange_if(at, expected, x); }
EACH(void, atomic_init, T *at, T x) { *at = x; }
EACH(T, atomic_load, volatile T *at, int order) {
  return in_order(order, [&] { return *at; });
}
EACH(void, atomic_store, volatile T *at, T x, int order) {
  in_order(order, [&] { return *at = x, 0; });
}
EACH(T, atomic_exchange, T *at, T x, int order) {
  return in_order(order, [&] { return exchange(at, x); });
}
EACH(bool, atomic_compare_exchange_strong, T *at, T *expected, T x, int order) {
  return try_exchange(at, expected, x, order);
}
EACH(bool, atomic_compare_exchange_weak, T *at, T *expected, T x, int order) {
  return try_exchange(at, expected, x, order);
}

#ifndef REAL
#define FETCH(operation)                                                                           \
  EACH(T, atomic_##operation, T *at, T x) { return ATOMIC(fetch_##operation, at, x); }             \
  EACH(T, atomic_fetch_##operation, T *at, T x, int order) {                                       \
    return in_order(order, [&] { return ATOMIC(fetch_##operation, at, x); });                      \
  }
FETCH(add)
FETCH(sub)
FETCH(min)
FETCH(max)
FETCH(and)
FETCH(or)
FETCH(xor)
EACH(T, atomic_inc, T *at) { return ATOMIC(fetch_add, at, 1); }
EACH(T, atomic_dec, T *at) { return ATOMIC(fetch_sub, at, 1); }
EACH(bool, atomic_flag_test_and_set, T *at, int order) {
  return in_order(order, [&] { return exchange(at, 1); });
}
EACH(void, atomic_flag_clear, volatile T *at, int order) {
  in_order(order, [&] { return *at = 0, 0; });
}
#endif
