// The error function, the normal distribution, and their inverses.
#pragma once

// exp(x^2) erfc(x) for x of at least 0, by Shepherd and Laframboise's change of variable.
static double scaled_complement(double x) {
  if (x > 0x1p30) return 0.5 / half_sqrt_pi.high / x;
  double t = (exact_sum(x, -4) / exact_sum(x, 4)).high;
  return (ordered_sum(1, erfcx_core(t)) / exact_sum(1, 2 * x)).high;
}

INLINE double complement(pair x) {
  double a = magnitude(x.high);
  double tail = a > 28 ? 0 : times_exp(scaled_complement(a), -(x * x));
  return x.high < 0 ? 2 - tail : tail;
}

EXPORT double __nv_erfc(double x) { return complement({x, 0}); }

EXPORT double __nv_normcdf(double x) {
  return 0.5 * complement(magnitude(x) < 64 ? sqrt_half * -x : pair{-x, 0});
}

EXPORT double __nv_erf(double x) {
  if (magnitude(x) < 1) return fused(x, erf_core(x * x), x);
  return with_sign(1 - complement({magnitude(x), 0}), x);
}

EXPORT double __nv_erfcx(double x) {
  if (x < -27) return infinity;
  double value = scaled_complement(magnitude(x));
  return x < 0 ? times_exp(2, exact_product(x, x)) - value : value;
}

// For |x| up to 1/2.
INLINE double small_inverse(double x) {
  double value = fused(x, erfinv_core(x * x), x);
  return with_sign(value, x);
}

// The x with erfc(x) = y, for y up to 1/2: Newton's iteration on log erfc(x), which is nearly a
// parabola, from its asymptotic root.
static double inverse_tail(double y) {
  if (!(y > 0)) return y == 0 ? infinity : not_a_number;
  pair target = wide_log(y);
  double x = root(-target.high - 0.5 * wide_log(0.4 - 3 * target.high).high);
#pragma nounroll
  for (int i = 0; i < 5; i++) {
    double scale = scaled_complement(x);
    x = fused((wide_log(scale) - exact_product(x, x) - target).high, half_sqrt_pi.high * scale, x);
  }
  return x;
}

EXPORT double __nv_erfinv(double x) {
  return magnitude(x) <= 0.5 ? small_inverse(x) : with_sign(inverse_tail(1 - magnitude(x)), x);
}

EXPORT double __nv_erfcinv(double y) {
  if (y >= 0.5 && y <= 1.5) return small_inverse(1 - y);
  return with_sign(inverse_tail(y < 1 ? y : 2 - y), 1 - y);
}

EXPORT double __nv_normcdfinv(double p) {
  double x = __nv_erfcinv(2 * p);
  return is_finite(x) ? 0 - 2 * (sqrt_half * x).high : -x;
}
