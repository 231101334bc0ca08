// The GPU's special instructions with their portable equivalents, and the reciprocals and roots
// that are refined from them.
//
// On floats the approximations are accurate to 1 or 2 ulp, except that near 1 the logarithm is
// accurate only to 2^-22. On doubles they are accurate to 2^-19, and their bottom word is 0. All
// give the right answer for 0, infinity and NaN. Those not named `full_range` may flush a denormal
// operand or result to 0.
#pragma once

#if defined(__NVPTX__) && !defined(CJ_PORTABLE_MATH)

INLINE float approximate_exp2(float x) { return __nvvm_ex2_approx_ftz_f(x); }
INLINE float approximate_log2(float x) { return __nvvm_lg2_approx_ftz_f(x); }
INLINE float full_range_exp2(float x) { return __nvvm_ex2_approx_f(x); }
INLINE float full_range_log2(float x) { return __nvvm_lg2_approx_f(x); }
INLINE float approximate_reciprocal(float x) { return __nvvm_rcp_approx_ftz_f(x); }
INLINE double approximate_reciprocal(double x) { return __nvvm_rcp_approx_ftz_d(x); }
INLINE float approximate_root(float x) { return __nvvm_sqrt_approx_ftz_f(x); }
INLINE float approximate_rsqrt(float x) { return __nvvm_rsqrt_approx_ftz_f(x); }
// Clang has no built-in for this one.
double approximate_rsqrt(double x) __asm__("llvm.nvvm.rsqrt.approx.ftz.d");

// Returns a * b + c, clamped to between 0 and 1. A NaN becomes 0.
INLINE float saturated_fused(float a, float b, float c) {
  return __nvvm_saturate_f(fused(a, b, c));
}
INLINE integer<double> floor_of_product(double a, double b) {
  return integer_in(__nvvm_fma_rm_d(a, b, rounder<double>));
}
// LLVM would turn a plain fabs of a word into an integer mask, which costs an instruction.
INLINE float magnitude_of_word(unsigned word) { return __nvvm_fabs_f(with_top(0.0F, word)); }
// These round towards zero and clamp to the type's range. A NaN becomes the lowest value.
INLINE i64 saturated_integer(float x) { return __nvvm_f2ll_rz(x); }
INLINE i64 saturated_integer(double x) { return __nvvm_d2ll_rz(x); }

#else

INLINE float full_range_exp2(float x) {
  float held = at_least(at_most(x, 160), -160);
  integer<float> n = nearest_product(held, 1);
  float rest = held - n.value;
  return is_nan(x) ? x : scaled(fused(rest, exp2_tail(rest), 1), n.bits);
}
INLINE float full_range_log2(float x) {
  bool denormal = x < least_normal<float>;
  float normal = denormal ? x * 0x1p24F : x;
  int n = int(top(normal) - top(high<float>(sqrt_half))) >> exponent_shift<float>;
  float f = with_exponent_added(normal, -n) - 1;
  float value = fused(f, high<float>(log2_e), f * fused(f, log2_tail(f), low<float>(log2_e)));
  float special = x == 0 ? -infinity<float> : x < 0 ? not_a_number<float> : x;
  return x > 0 && is_finite(x) ? value + float(denormal ? n - 24 : n) : special;
}
INLINE float approximate_exp2(float x) { return full_range_exp2(x); }
INLINE float approximate_log2(float x) { return full_range_log2(x); }
INLINE float approximate_reciprocal(float x) { return 1 / x; }
INLINE double approximate_reciprocal(double x) { return with_top(0.0, top(1 / x)); }
INLINE float approximate_root(float x) { return __builtin_sqrtf(x); }
INLINE float approximate_rsqrt(float x) { return 1 / __builtin_sqrtf(x); }
INLINE double approximate_rsqrt(double x) { return with_top(0.0, top(1 / __builtin_sqrt(x))); }

INLINE float saturated_fused(float a, float b, float c) {
  float sum = fused(a, b, c);
  return sum > 0 ? at_most(sum, 1) : 0;
}
INLINE integer<double> floor_of_product(double a, double b) {
  return integer_in(__builtin_floor(a * b) + rounder<double>);
}
INLINE float magnitude_of_word(unsigned word) { return magnitude(with_top(0.0F, word)); }
GENERIC i64 saturated_integer(Real x) {
  if (magnitude(x) < Real(0x1p63)) return i64(x);
  return x > 0 ? __LONG_LONG_MAX__ : -__LONG_LONG_MAX__ - 1;
}

#endif

// Tests |x| < limit, for a limit of moderate size with few digits. This works on doubles because
// their top words, read as floats, keep their order.
GENERIC bool is_below(Real x, also<Real> limit) {
  return (is_float<Real> ? float(magnitude(x)) : magnitude_of_word(top(x))) <
         with_top(0.0F, top(limit));
}

// What follows skips the range checks of IEEE division and roots: operands and results must be
// normal numbers. A `quick` result is good to about an ulp.

INLINE float quick_reciprocal(float x) { return approximate_reciprocal(x); }
INLINE double quick_reciprocal(double x) {
  double y = approximate_reciprocal(x);
  double error = fused(-x, y, 1);
  return fused(y, fused(error, error, error), y);
}

// These get more than two thirds of the bits right, which is enough to scale a correction.
INLINE float rough_reciprocal(float x) { return approximate_reciprocal(x); }
INLINE double rough_reciprocal(double x) {
  double y = approximate_reciprocal(x);
  return fused(y, fused(-x, y, 1), y);
}

// y / sqrt(1 - error), where y is an approximate_rsqrt.
GENERIC Real refined_rsqrt(Real y, Real error) {
  if constexpr (is_float<Real>) return fused(0.5F * y, error, y);
  else return fused(y * error, fused(error, 0.375, 0.5), y);
}
INLINE float quick_rsqrt(float x) { return approximate_rsqrt(x); }
INLINE double quick_rsqrt(double x) {
  double y = approximate_rsqrt(x);
  return refined_rsqrt(y, fused(-x, y * y, 1));
}

// The square root is estimate + residual * half_inverse. Unlike its neighbours, parts_of_root also
// accepts 0.
template <class Real> struct root_parts {
  Real estimate, residual, half_inverse;
};
GENERIC root_parts<Real> parts_of_root(Real x) {
  unsigned least = top(least_normal<Real>);
  Real y = approximate_rsqrt(with_top(x, top(x) > least ? top(x) : least));
  Real estimate = x * y;
  Real half = is_float<Real> ? y * Real(0.5) : with_exponent_added(y, -1);
  if constexpr (!is_float<Real>) estimate = fused(estimate, fused(-estimate, half, 0.5), estimate);
  return {estimate, fused(-estimate, estimate, x), half};
}
// The error is little more than half an ulp.
GENERIC Real close_root(Real x) {
  root_parts<Real> root = parts_of_root(x);
  return fused(root.residual, root.half_inverse, root.estimate);
}
INLINE float quick_root(float x) { return approximate_root(x); }
INLINE double quick_root(double x) { return close_root(x); }
