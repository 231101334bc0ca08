// The hyperbolic functions and their inverses.
#pragma once

// (exp(x) + sign exp(-x)) / 2 for x of at least 0.
INLINE double half_sum_of_exps(double x, double sign) {
  if (!(x < 20)) return times_exp(0.5, {x, 0});
  pair e = wide_expm1(x) + 1;
  return 0.5 * (e + pair{sign, 0} / e).high;
}

EXPORT double __nv_cosh(double x) { return half_sum_of_exps(magnitude(x), 1); }

EXPORT double __nv_sinh(double x) {
  double a = magnitude(x);
  return with_sign(a < 1 ? fused(a * a * a, sinh_tail(a * a), a) : half_sum_of_exps(a, -1), x);
}

EXPORT double __nv_tanh(double x) {
  double a = magnitude(x);
  if (a >= 20) return with_sign(1, x);
  if (!(a >= 0.75)) return with_sign(fused(a * a * a, tanh_tail(a * a), a), x);
  pair e = wide_expm1(2 * a);
  return with_sign((e / (e + 2)).high, x);
}

// log(x + sqrt(x^2 + offset))
INLINE double area(double x, double offset) {
  if (x > 0x1p30) return (wide_log(x) + ln2).high;
  return wide_log(root(exact_product(x, x) + offset) + x).high;
}

EXPORT double __nv_asinh(double x) {
  return magnitude(x) < 0x1p-27 || !is_finite(x) ? x : with_sign(area(magnitude(x), 1), x);
}

EXPORT double __nv_acosh(double x) {
  return x > 1 && x < infinity ? area(x, -1) : x == 1 ? 0 : x < 1 ? not_a_number : x;
}

EXPORT double __nv_atanh(double x) {
  double a = magnitude(x);
  if (a < 0x1p-27) return x;
  if (!(a < 1)) return a == 1 ? x * infinity : not_a_number;
  return with_sign(0.5 * wide_log(exact_sum(1, a) / exact_sum(1, -a)).high, x);
}
