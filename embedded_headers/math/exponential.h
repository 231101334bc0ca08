// The exponentials.
#pragma once

// n is the integer nearest to x * factor, and scale is 2^(n - shift). We clamp n so that the scale
// is a normal number. For a larger |x| the remainder is then large, and makes the hardware's
// exponential overflow or underflow.
struct held_exponent {
  float n, scale;
};
INLINE held_exponent hold_exponent(float x, float factor, int shift = 0) {
  float share = saturated_fused(x, factor / 253, float(126 - shift) / 253);
  float sum = fused(share, 253, rounder<float> + 1);
  return {sum - (rounder<float> + float(127 - shift)),
          with_top(sum, top(sum) << exponent_shift<float>)};
}

INLINE float float_exp(float x, constant log2_base, int shift = 0) {
  held_exponent held = hold_exponent(x, high<float>(log2_base), shift);
  float rest = fused(x, low<float>(log2_base), fused(x, high<float>(log2_base), -held.n));
  return fusible_product(approximate_exp2(rest), held.scale);
}

EXPORT float __nv_expf(float x) { return float_exp(x, log2_e); }
EXPORT float __nv_exp2f(float x) { return full_range_exp2(x); }
EXPORT float __nv_exp10f(float x) { return float_exp(x, log2_10); }

// Returns x - n * step.
GENERIC Real less_steps(Real x, Real n, constant step) {
  return fused(n, -low<Real>(step), fused(n, -high<Real>(step), x));
}

// small_exp takes |r| up to ln(2) / 2, and small_exp2 takes |r| up to 1/2.
INLINE double small_exp(double r) { return fused(fused(exp_tail(r), r, 1), r, 1); }
INLINE double small_exp2(double r) { return fused(exp2_tail(r), r, 1); }

// Returns the exponential of x, which the caller has computed as value * 2^n. For |x| below
// `normal` the result is a normal number. Past 1.5 * normal it is 0 or infinite, and n may be
// anything.
INLINE double finish_exp(double value, int n, double x, double normal) {
  double result = with_exponent_added(value, n);
  if (RARELY(!is_below(x, normal))) {
    result = x < 0 ? 0 : x + infinity<double>;
    if (is_below(x, 1.5 * normal)) result = scaled(value, n);
  }
  return result;
}

EXPORT double __nv_exp(double x) {
  integer<double> n = nearest_product(x, log2_e.high);
  return finish_exp(small_exp(less_steps(x, n.value, ln2)), n.bits, x, 708);
}

EXPORT double __nv_exp2(double x) {
  integer<double> n = nearest_product(x, 1);
  return finish_exp(small_exp2(x - n.value), n.bits, x, 1021);
}

EXPORT double __nv_exp10(double x) {
  integer<double> n = nearest_product(x, log2_10.high);
  double r = less_steps(x, n.value, log10_2);
  return finish_exp(fused(exp10_tail(r), r, 1), n.bits, x, 307);
}

// Returns factor * exp(x.high + x.low) * 2^-shift, for a factor near 1 and |x| up to 1,000. The
// exponential alone may be out of range.
INLINE float times_exp(float factor, pair<float> x, int shift = 0) {
  held_exponent held = hold_exponent(x.high, high<float>(log2_e), shift);
  float rest = fused(x.high, high<float>(log2_e), -held.n) +
               fused(x.high, low<float>(log2_e), x.low * high<float>(log2_e));
  return factor * approximate_exp2(rest) * held.scale;
}
INLINE double times_exp(double factor, pair<double> x, int shift = 0) {
  integer<double> n = nearest_product(x.high, log2_e.high);
  double r = fused(n.value, -ln2.high, x.high) + fused(n.value, -ln2.low, x.low);
  return scaled(fused(factor * r, fused(exp_tail(r), r, 1), factor), n.bits - shift);
}

GENERIC Real exp_minus_one(Real x) {
  Real held = at_least(at_most(x, by_type<Real>(89, 710)), -40);
  // Rounding off centre keeps exp(r) from 3/4 to 3/2, so that no bit cancels when n is 1 or -1.
  constexpr Real offset = Real(0.5 - log2_three_halves.high);
  integer<Real> n = integer_in(fused(held, high<Real>(log2_e), offset) + rounder<Real>);
  Real r = less_steps(held, n.value, ln2);
  Real small = fused(r * r, expm1_tail(r), r);
  // We scale in two steps, because 2^n alone may overflow. Past 2^64, subtracting 1 changes
  // nothing.
  int first = smaller(n.bits, 64);
  Real scale = power_of_two<Real>(first);
  return with_sign(fused(scale, small, scale - 1) * power_of_two<Real>(n.bits - first), x);
}
EXPORT_UNARY(expm1, exp_minus_one(x))
