// Part of of_type.h: the exchanges within a sub-group.
INLINE T of_lane(unsigned mask, T x, unsigned lane) {
  unsigned long long bits = bits_of(x);
  unsigned long long high =
      sizeof(T) == 8 ? __cudajit_permute(mask, unsigned(bits >> 32), lane) : 0;
  return from_bits<T>(high << 32 | __cudajit_permute(mask, unsigned(bits), lane));
}

EACH(T, sub_group_broadcast, T x, unsigned lane) { return of_lane(whole_warp(), x, lane); }
EACH(T, sub_group_shuffle, T x, unsigned lane) { return of_lane(__activemask(), x, lane); }
EACH(T, sub_group_shuffle_xor, T x, unsigned by) { return of_lane(__activemask(), x, lane() ^ by); }
EACH(T, sub_group_non_uniform_broadcast, T x, unsigned lane) {
  return of_lane(__activemask(), x, lane);
}
EACH(T, sub_group_broadcast_first, T x) {
  unsigned mask = __activemask();
  return of_lane(mask, x, __builtin_ctz(mask));
}

#if defined(WITH_ATOMICS) || defined(REAL)
INLINE T scan(T x, auto join) {
  for (unsigned gap = 1; gap < 32; gap *= 2) {
    T before = of_lane(whole_warp(), x, lane() - (lane() >= gap ? gap : 0));
    if (lane() >= gap) x = join(before, x);
  }
  return x;
}
#define COLLECTIVE(name, identity, value)                                                          \
  INLINE T scan_##name(T x) {                                                                      \
    return scan(x, [](T a, T b) { return value; });                                                \
  }                                                                                                \
  EACH(T, sub_group_scan_inclusive_##name, T x) { return scan_##name(x); }                         \
  EACH(T, sub_group_scan_exclusive_##name, T x) {                                                  \
    T before = of_lane(whole_warp(), scan_##name(x), lane() - (lane() > 0));                       \
    return lane() ? before : T(identity);                                                          \
  }                                                                                                \
  EACH(T, sub_group_reduce_##name, T x) {                                                          \
    return of_lane(whole_warp(), scan_##name(x), warp_threads() - 1);                              \
  }
COLLECTIVE(add, 0, a + b)
#ifdef REAL
COLLECTIVE(min, infinity, T(fmin(W(a), W(b))))
COLLECTIVE(max, -infinity, T(fmax(W(a), W(b))))
#else
COLLECTIVE(min, most<T>, min(a, b))
COLLECTIVE(max, least<T>, max(a, b))
#endif
#endif
