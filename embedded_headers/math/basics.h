// Bits, constants and polynomials, for float and double alike. The library is compiled without
// contraction, so every rounding is where the source puts it.
#pragma once

#ifdef __NVPTX__
#pragma clang force_cuda_host_device begin
#define TABLE static __attribute__((device)) const
#else
#define TABLE static const
#endif
#define INLINE static inline __attribute__((always_inline))
#define GENERIC template <class Real> INLINE
// A RARE function is never inlined, so a program has one copy however often it is called.
#define RARE static __attribute__((noinline))
#define RARELY(condition) __builtin_expect(condition, false)
#define EXPORT extern "C"

// EXPORT_BOTH exports __nv_NAMEf and __nv_NAME. In the signature and the value, Real is the type.
#define EXPORT_AS(Type, Result, symbol, parameters, ...)                                           \
  namespace in_##Type {                                                                            \
    EXPORT Result symbol parameters { return __VA_ARGS__; }                                        \
  }
#define EXPORT_BOTH(Result, name, parameters, ...)                                                 \
  EXPORT_AS(float, Result, __nv_##name##f, parameters, __VA_ARGS__)                                \
  EXPORT_AS(double, Result, __nv_##name, parameters, __VA_ARGS__)
#define EXPORT_UNARY(name, ...) EXPORT_BOTH(Real, name, (Real x), __VA_ARGS__)
namespace in_float {
using Real = float;
}
namespace in_double {
using Real = double;
}

using u64 = unsigned long long;
using i64 = long long;

// A parameter of this type takes no part in deducing Real, so it may be given a literal.
template <class Real> struct identity {
  using type = Real;
};
template <class Real> using also = typename identity<Real>::type;

template <class Real> constexpr bool is_float = sizeof(Real) == sizeof(float);
template <class Real> constexpr Real by_type(float in_float, double in_double) {
  return is_float<Real> ? Real(in_float) : Real(in_double);
}

template <class Real> constexpr int precision = is_float<Real> ? 24 : 53;
template <class Real> constexpr int bias = is_float<Real> ? 127 : 1023;
template <class Real> constexpr Real least_normal = by_type<Real>(0x1p-126F, 0x1p-1022);
template <class Real> constexpr Real infinity = Real(__builtin_huge_val());
template <class Real> constexpr Real not_a_number = Real(__builtin_nan(""));

#define BUILTIN(name, builtin, parameters, ...)                                                    \
  GENERIC Real name parameters {                                                                   \
    if constexpr (is_float<Real>) return __builtin_##builtin##f(__VA_ARGS__);                      \
    else return __builtin_##builtin(__VA_ARGS__);                                                  \
  }
BUILTIN(fused, fma, (Real a, also<Real> b, also<Real> c), a, b, c)
BUILTIN(magnitude, fabs, (Real x), x)
BUILTIN(with_sign, copysign, (also<Real> x, Real sign), x, sign)
BUILTIN(nearest, rint, (Real x), x)
BUILTIN(truncated, trunc, (Real x), x)

GENERIC bool is_nan(Real x) { return __builtin_isunordered(x, x); }
GENERIC bool is_finite(Real x) { return magnitude(x) < infinity<Real>; }
INLINE int smaller(int a, int b) { return a < b ? a : b; }
INLINE int larger(int a, int b) { return a > b ? a : b; }

// A GPU's registers have 32 bits, so we work on words. A number's top word holds its sign and
// exponent, and its bottom word holds the lowest bits. For a float they are the same word.
using words = unsigned __attribute__((vector_size(8)));
INLINE unsigned top(float x) { return __builtin_bit_cast(unsigned, x); }
INLINE unsigned top(double x) { return __builtin_bit_cast(words, x)[1]; }
INLINE unsigned bottom(float x) { return top(x); }
INLINE unsigned bottom(double x) { return __builtin_bit_cast(words, x)[0]; }
INLINE float with_top(float, unsigned word) { return __builtin_bit_cast(float, word); }
INLINE double with_top(double x, unsigned word) {
  return __builtin_bit_cast(double, words{bottom(x), word});
}

constexpr unsigned sign_bit = 1U << 31;
template <class Real> constexpr int exponent_shift = is_float<Real> ? 23 : 20;

GENERIC bool has_sign(Real x) { return int(top(x)) < 0; }
GENERIC unsigned top_of_magnitude(Real x) { return top(x) & ~sign_bit; }
GENERIC Real negated_if_odd(Real x, unsigned n) { return with_top(x, top(x) ^ (n << 31)); }

// Tests low <= x < high with integer instructions only. The limits must be positive, and have so
// few digits that their top words hold them.
GENERIC bool is_within(Real x, also<Real> low, also<Real> high) {
  return top(x) - top(low) < top(high) - top(low);
}

GENERIC bool is_normal_and_positive(Real x) {
  return is_within(x, least_normal<Real>, infinity<Real>);
}

// These clamp only the top word, so a double may pass the limit by up to 2^-20 of it. A NaN is
// returned unchanged.
GENERIC Real at_most(Real x, also<Real> limit) {
  return with_top(x, x > limit ? top(limit) : top(x));
}
GENERIC Real at_least(Real x, also<Real> limit) {
  return with_top(x, x < limit ? top(limit) : top(x));
}

// These two work only if the result is a normal number.
GENERIC Real with_exponent_added(Real x, int n) {
  return with_top(x, top(x) + (unsigned(n) << exponent_shift<Real>));
}
GENERIC Real power_of_two(int n) { return with_exponent_added(Real(1), n); }

// Returns x 2^n, rounded once. x must be near 1, and |n| at most twice the largest exponent.
GENERIC Real scaled(Real x, int n) {
  return x * power_of_two<Real>(n >> 1) * power_of_two<Real>(n - (n >> 1));
}

// Use this for a function's last multiplication, so that it can fuse with an addition in the
// caller.
GENERIC Real fusible_product(Real a, Real b) {
#pragma clang fp contract(fast)
  return a * b;
}

// Adding this constant rounds a number to an integer, which ends up in the bottom word. An addition
// runs at the GPU's full rate, whereas a conversion runs at a quarter of that or less.
template <class Real> constexpr Real rounder = by_type<Real>(0x1.8p23F, 0x1.8p52);
template <class Real> struct integer {
  Real value;
  int bits;
};
GENERIC integer<Real> integer_in(Real sum) {
  return {sum - rounder<Real>, int(bottom(sum) - bottom(rounder<Real>))};
}
GENERIC integer<Real> nearest_product(Real a, also<Real> b) {
  return integer_in(fused(a, b, rounder<Real>));
}

// The number high + low, where low is far smaller.
template <class Real> struct pair {
  Real high, low;
};
using constant = pair<double>;
// `high` is the Real nearest to a constant, and `low` is the Real nearest to the remainder.
template <class Real> constexpr Real high(constant c) { return Real(c.high); }
template <class Real> constexpr Real low(constant c) {
  return Real(c.high - double(high<Real>(c)) + c.low);
}

template <class Real, class... Lower> INLINE Real horner(Real t, Real highest, Lower... lower) {
  ((highest = fused(highest, t, lower)), ...);
  return highest;
}
#define POLYNOMIAL(Real, name, ...)                                                                \
  INLINE Real name(Real t) { return horner(t, __VA_ARGS__); }

// r + r t tail, for a negative tail. Adding 0 to the product keeps the sign of r = -0.
GENERIC Real odd_series(Real r, Real t, Real tail) { return fused(fused(r, t, 0), tail, r); }
