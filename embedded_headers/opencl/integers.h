// Part of of_type.h: the functions of an integer type.
using U = Bits<T>;
using Twice = Choice<sizeof(T) == 8, __int128, long long>;

using Product = Choice<is_signed<T>, Twice, __make_unsigned(Twice)>;
INLINE Product product(T x, T y) { return Product(x) * Product(y); }

EACH(U, abs, T x) { return x < 0 ? U(0 - U(x)) : U(x); }
EACH(U, abs_diff, T x, T y) { return x > y ? U(U(x) - U(y)) : U(U(y) - U(x)); }
EACH(T, add_sat, T x, T y) { return __builtin_elementwise_add_sat(x, y); }
EACH(T, sub_sat, T x, T y) { return __builtin_elementwise_sub_sat(x, y); }
EACH(T, hadd, T x, T y) { return T((x & y) + ((x ^ y) >> 1)); }
EACH(T, rhadd, T x, T y) { return T((x | y) - ((x ^ y) >> 1)); }
EACH(T, min, T x, T y) { return y < x ? y : x; }
EACH(T, max, T x, T y) { return y > x ? y : x; }
EACH(T, clamp, T x, T low, T high) {
  return __builtin_elementwise_min(__builtin_elementwise_max(x, low), high);
}
EACH(T, clz, U x) { return T(__builtin_clzg(x, width<T>)); }
EACH(T, ctz, U x) { return T(__builtin_ctzg(x, width<T>)); }
EACH(T, popcount, U x) { return T(__builtin_popcountg(x)); }
EACH(T, rotate, U x, U by) { return T(__builtin_elementwise_fshl(x, x, by)); }
EACH(T, mul_hi, T x, T y) { return T(product(x, y) >> width<T>); }
EACH(T, mad_hi, T x, T y, U z) { return T(U(product(x, y) >> width<T>) + z); }
EACH(T, mad_sat, T x, T y, T z) { return T(held<Product>(product(x, y) + z, least<T>, most<T>)); }
// For operands past 24 bits the result is implementation-defined, and a full product is faster.
EACH(T, mul24, U x, U y) { return T(1U * x * y); }
EACH(T, mad24, U x, U y, U z) { return T(1U * x * y + z); }
EACH(unsigned long long, upsample, U high, U low) {
  return static_cast<unsigned long long>(high) << width<T> % 64 | low;
}

WHOLE(int, any, const T *x) {
  *out = 0;
  FOR_ELEMENTS(m) *out |= x[i] < 0;
}
WHOLE(int, all, const T *x) {
  *out = 1;
  FOR_ELEMENTS(m) *out &= x[i] < 0;
}
EACH(U, nan, U) { return most<__make_signed(T)>; }
