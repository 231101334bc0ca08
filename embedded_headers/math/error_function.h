// The error function, the normal distribution, and their inverses.
#pragma once

EXPORT float __nv_erff(float x) {
  // The polynomial keeps falling past the end of its range, so no operand is too large.
  float far = with_sign(1 - approximate_exp2(erf_far(magnitude(x))), x);
  return magnitude(x) < 1 ? fused(x, erf_near(x * x), x) : far;
}

// Computes 1 - exp(-z) with one formula for the whole range, so that a warp never diverges.
EXPORT double __nv_erf(double x) {
  double a = at_most(magnitude(x), 6);
  double z = fused(a, erf_exponent(a), a);
  integer<double> n = nearest_product(z, -log2_e.high);
  double r = fused(n.value, -ln2.high, -z);
  double scale = power_of_two<double>(n.bits);
  return with_sign(fused(-scale, fused(r * r, exp_tail(r), r), 1 - scale), x);
}

// exp(a^2) erfc(a) for a from 0 to 2^60, by Shepherd and Laframboise's change of variable.
GENERIC Real scaled_complement(Real a) {
  Real excess = erfcx_core(fused(a, quick_reciprocal(a + by_type<Real>(2, 4)), -0.5));
  // This is (1 + excess) / (1 + 2 a), with a correction step that uses the unrounded sums.
  Real inverse = rough_reciprocal(fused(a, 2, 1));
  Real quotient = fused(excess, inverse, inverse);
  return fused(fused(-quotient, a + a, 1) - quotient + excess, inverse, quotient);
}

// Returns factor * a^2 exactly. The factor must be a power of two.
GENERIC pair<Real> exact_square(Real a, also<Real> factor) {
  Real product = factor * a * a;
  return {product, fused(factor * a, a, -product)};
}

GENERIC Real complement(Real x) {
  Real a = at_most(magnitude(x), by_type<Real>(11, 28));
  Real tail = times_exp(scaled_complement(a), exact_square(a, -1));
  return has_sign(x) ? 2 - tail : tail;
}
EXPORT_UNARY(erfc, complement(x))

GENERIC Real normal_distribution(Real x) {
  Real a = at_most(magnitude(x), by_type<Real>(15, 40));
  Real tail = times_exp(scaled_complement(a * high<Real>(sqrt_half)), exact_square(a, -0.5), 1);
  return has_sign(x) ? tail : 1 - tail;
}
EXPORT_UNARY(normcdf, normal_distribution(x))

GENERIC Real scaled_error_function(Real x) {
  Real a = magnitude(x);
  if (RARELY(top(a) >= top(Real(0x1p60)))) return x < 0 ? infinity<Real> : high<Real>(rsqrt_pi) / x;
  Real value = scaled_complement(a);
  if (!has_sign(x)) return value;
  return times_exp(Real(2), exact_square(at_most(a, by_type<Real>(10, 27)), 1)) - value;
}
EXPORT_UNARY(erfcx, scaled_error_function(x))

// erfinv(x) for |x| near 1, from w = -log(1 - x^2). For a float the logarithm is in base 2.
GENERIC Real inverse_tail(Real w, Real x) {
  if (!is_finite(w)) return w * x;
  constexpr Real slope = by_type<Real>(high<float>(sqrt_ln2), 1);
  root_parts<Real> root = parts_of_root(w);
  Real low_part = root.residual * root.half_inverse;
  Real rest = erfinv_far(quick_rsqrt(root.estimate + low_part) - Real(27.0 / 64));
  return with_sign(fused(root.estimate, slope, fused(low_part, slope, rest)), x);
}
RARE double rare_inverse_tail(double w, double x) { return inverse_tail(w, x); }

// erfinv(x), given also gap = 1 - x^2, which keeps the digits that x loses near 1.
INLINE float inverse_error(float x, float gap) {
  float t = -4 - approximate_log2(gap);
  float value = fused(x, erfinv_near(t), x);
  if (RARELY(t > 4)) value = inverse_tail(-full_range_log2(gap), x);
  return value;
}
INLINE double inverse_error(double x, double gap) {
  double w = -logarithm(gap);
  if (RARELY(w > 6)) return rare_inverse_tail(w, x);
  return fused(x, erfinv_near(w - 3), x);
}

EXPORT_UNARY(erfinv, with_sign(inverse_error(x, fused(-x, x, 1)), x))

GENERIC Real inverse_complement(Real y) { return inverse_error(1 - y, y * (2 - y)); }
EXPORT_UNARY(erfcinv, inverse_complement(x))
EXPORT_UNARY(normcdfinv, fused(inverse_complement(x + x), -2 * high<Real>(sqrt_half), 0))
