// Bits, polynomials, and arithmetic on pairs of doubles. The library is compiled without
// contraction, so every rounding is where the source puts it.
#pragma once

#ifdef __NVPTX__
#pragma clang force_cuda_host_device begin
#define TABLE static __attribute__((device)) const
#else
#define TABLE static const
#endif
#define INLINE static inline __attribute__((always_inline))
#define RARE static __attribute__((noinline))
#define EXPORT extern "C"

using u64 = unsigned long long;
using i64 = long long;

constexpr double infinity = __builtin_huge_val();
constexpr double not_a_number = __builtin_nan("");

INLINE u64 bits_of(double x) { return __builtin_bit_cast(u64, x); }
INLINE double from_bits(u64 bits) { return __builtin_bit_cast(double, bits); }
INLINE double fused(double a, double b, double c) { return __builtin_fma(a, b, c); }
INLINE double magnitude(double x) { return __builtin_fabs(x); }
INLINE double with_sign(double x, double sign) { return __builtin_copysign(x, sign); }
INLINE double nearest(double x) { return __builtin_rint(x); }
INLINE double root(double x) { return __builtin_sqrt(x); }
INLINE bool is_nan(double x) { return x != x; }
INLINE bool is_finite(double x) { return magnitude(x) < infinity; }
INLINE bool is_odd_integer(double x) { return nearest(x) == x && nearest(0.5 * x) != 0.5 * x; }

// For n from -1022 to 1023.
INLINE double power_of_two(int n) { return from_bits(u64(n + 1023) << 52); }

// x 2^n for x near 1 and |n| up to 2044, rounded once.
INLINE double scaled(double x, int n) { return x * power_of_two(n / 2) * power_of_two(n - n / 2); }

// The m from 1 to 2 for which |x| = m 2^exponent; x is finite and not 0.
INLINE double mantissa(double x, int &exponent) {
  bool denormal = magnitude(x) < 0x1p-1022;
  u64 bits = bits_of(magnitude(denormal ? x * 0x1p54 : x));
  exponent = int(bits >> 52) - (denormal ? 1023 + 54 : 1023);
  return from_bits((bits & ((1ULL << 52) - 1)) | bits_of(1.0));
}

template <class... Lower> INLINE double horner(double t, double highest, Lower... lower) {
  ((highest = fused(highest, t, lower)), ...);
  return highest;
}
#define POLYNOMIAL(name, ...)                                                                      \
  INLINE double name(double t) { return horner(t, __VA_ARGS__); }

// The number high + low, where low is within the last bit of high.
struct pair {
  double high, low;
};

// For |a| at least |b|.
INLINE pair ordered_sum(double a, double b) {
  double sum = a + b;
  return {sum, b - (sum - a)};
}
INLINE pair exact_sum(double a, double b) {
  double sum = a + b;
  double b_part = sum - a;
  return {sum, (a - (sum - b_part)) + (b - b_part)};
}
INLINE pair exact_product(double a, double b) { return {a * b, fused(a, b, -(a * b))}; }

INLINE pair operator-(pair a) { return {-a.high, -a.low}; }
INLINE pair operator+(pair a, pair b) {
  pair sum = exact_sum(a.high, b.high);
  return ordered_sum(sum.high, sum.low + (a.low + b.low));
}
INLINE pair operator+(pair a, double b) {
  pair sum = exact_sum(a.high, b);
  return ordered_sum(sum.high, sum.low + a.low);
}
INLINE pair operator-(pair a, pair b) { return a + -b; }
INLINE pair operator*(pair a, pair b) {
  pair product = exact_product(a.high, b.high);
  return ordered_sum(product.high, fused(a.high, b.low, fused(a.low, b.high, product.low)));
}
INLINE pair operator*(pair a, double b) {
  pair product = exact_product(a.high, b);
  return ordered_sum(product.high, fused(a.low, b, product.low));
}
INLINE pair operator/(pair a, pair b) {
  double inverse = 1 / b.high;
  double quotient = a.high * inverse;
  double rest = fused(-quotient, b.low, fused(-quotient, b.high, a.high) + a.low);
  return ordered_sum(quotient, rest * inverse);
}
// For a above 0.
INLINE pair root(pair a) {
  double estimate = root(a.high);
  return ordered_sum(estimate, (fused(-estimate, estimate, a.high) + a.low) / (2 * estimate));
}
