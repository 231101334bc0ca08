// Fences, tests of an address space, and atomics with scopes. The CPU has no scopes.
#pragma once

OPERATION(membar) {
  if (HAS(cta)) __atomic_signal_fence(__ATOMIC_SEQ_CST);
  else __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

// Constant and local memory cannot be told from global memory.
OPERATION(isspacep) {
  bool shared = *in - u64(__cpu_shared()) < __cpu_block()->shared_bytes;
  if (HAS(shared) || HAS(global)) *out = shared == HAS(shared);
  else __cpu_unsupported();
}

// Calls `access` with the address cast to a pointer to the instruction's integer type.
template <class Access> INLINE void typed(unsigned __int128 words, u64 address, Access access) {
  if (HAS(u8)) access(reinterpret_cast<unsigned char *>(address));
  else if (HAS(u16) || HAS(b16) || HAS(i16)) access(reinterpret_cast<unsigned short *>(address));
  else if (HAS(s32)) access(reinterpret_cast<int *>(address));
  else if (HAS(s64)) access(reinterpret_cast<i64 *>(address));
  else if (HAS(u64) || HAS(b64) || HAS(i64)) access(reinterpret_cast<u64 *>(address));
  else access(reinterpret_cast<unsigned *>(address));
}

template <class T> INLINE u64 add_atomically(u64 address, u64 bits) {
  return raw(__atomic_fetch_add(reinterpret_cast<T *>(address), as<T>(bits), __ATOMIC_RELAXED));
}

OPERATION(atom) {
  if (HAS(f16x2))
    *out = add_atomically<_Float16>(in[0], in[1]) | add_atomically<_Float16>(in[0] + 2, in[1] >> 16)
                                                        << 16;
  else if (HAS(f32)) *out = add_atomically<float>(in[0], in[1]);
  else if (HAS(f64)) *out = add_atomically<double>(in[0], in[1]);
  else
    typed(words, in[0], [&]<class T>(T *at) {
      constexpr int order = __ATOMIC_RELAXED;
      T value = T(in[1]);
      if (HAS(cas)) __atomic_compare_exchange_n(at, &value, T(in[2]), false, order, order);
      else if (HAS(add)) value = __atomic_fetch_add(at, value, order);
      else if (HAS(min)) value = __atomic_fetch_min(at, value, order);
      else if (HAS(max)) value = __atomic_fetch_max(at, value, order);
      else if (HAS(and)) value = __atomic_fetch_and(at, value, order);
      else if (HAS(or)) value = __atomic_fetch_or(at, value, order);
      else if (HAS(xor)) value = __atomic_fetch_xor(at, value, order);
      else if (HAS(inc))
        value = __scoped_atomic_fetch_uinc(at, value, order, __MEMORY_SCOPE_SYSTEM);
      else if (HAS(dec))
        value = __scoped_atomic_fetch_udec(at, value, order, __MEMORY_SCOPE_SYSTEM);
      else value = __atomic_exchange_n(at, value, order);
      *out = u64(value);
    });
}

// The intrinsic does not say whether a minimum or maximum is signed.
OPERATION(atomic) {
  if (HAS(min) || HAS(max)) __cpu_unsupported();
  else __cpu_op_atom(words, last, in, out);
}
