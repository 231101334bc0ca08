// The hyperbolic functions and their inverses.
#pragma once

// (exp(a) + sign exp(-a)) / 2
INLINE float half_sum_of_exps(float a, float sign) {
  float half = float_exp(a, log2_e, 1);
  return fused(approximate_reciprocal(half), 0.25F * sign, half);
}

EXPORT float __nv_coshf(float x) { return half_sum_of_exps(magnitude(x), 1); }

EXPORT float __nv_sinhf(float x) {
  float far = with_sign(half_sum_of_exps(magnitude(x), -1), x);
  return magnitude(x) < 1 ? fused(x * x * x, sinh_tail(x * x), x) : far;
}

// With |x| = n ln(2) + r, the addition theorems give cosh(x) and sinh(x) from cosh(r) and sinh(r).
struct hyperbolic_parts {
  double up, down;     // 2^n / 2 and 2^-n / 2, with n capped at 64
  double scale;        // the remaining factor of 2^n
  double r, odd, even; // sinh(r) = r + odd, and cosh(r) = 1 + even
};
INLINE hyperbolic_parts split_hyperbolic(double x) {
  double a = at_most(magnitude(x), 711);
  integer<double> n = nearest_product(a, log2_e.high);
  double r = less_steps(a, n.value, ln2);
  double t = r * r;
  int first = smaller(n.bits, 64);
  return {power_of_two<double>(first - 1),
          power_of_two<double>(-first - 1),
          power_of_two<double>(n.bits - first),
          r,
          r * t * sinh_tail(t),
          t * cosh_tail(t)};
}

EXPORT double __nv_cosh(double x) {
  auto [up, down, scale, r, odd, even] = split_hyperbolic(x);
  return (up + fused(up - down, r, fused(up - down, odd, fused(up + down, even, down)))) * scale;
}

EXPORT double __nv_sinh(double x) {
  auto [up, down, scale, r, odd, even] = split_hyperbolic(x);
  double rest = fused(up + down, r, fused(up + down, odd, (up - down) * even));
  return with_sign((up - down + rest) * scale, x);
}

EXPORT float __nv_tanhf(float x) {
  float e = approximate_exp2(magnitude(x) * (2 * high<float>(log2_e)));
  float far = with_sign(fused(approximate_reciprocal(e + 1), -2, 1), x);
  return magnitude(x) < 0.59375F ? odd_series(x, x * x, tanh_tail(x * x)) : far;
}

EXPORT double __nv_tanh(double x) {
  if (is_below(x, 0.6875)) return odd_series(x, x * x, tanh_tail(x * x));
  double a = at_most(magnitude(x), 20);
  integer<double> n = nearest_product(a, 2 * log2_e.high);
  // The error of ln(2) grows with n, but its weight in the result falls as 2^-n.
  double r = fused(n.value, -ln2.high, a + a);
  double scale = power_of_two<double>(n.bits);
  double sum = fused(scale * r, fused(exp_tail(r), r, 1), scale + 1);
  return with_sign(fused(quick_reciprocal(sum), -2, 1), x);
}

// Past this limit, sqrt(x^2 + 1) and sqrt(x^2 - 1) round to x, and x^2 may overflow.
template <class Real> constexpr Real far_from_one = Real(0x1p60);

GENERIC Real area_sine(Real x) {
  Real a = magnitude(x);
  bool far = top(a) >= top(far_from_one<Real>);
  Real excess = fused(a, a * quick_reciprocal(1 + quick_root(fused(a, a, 1))), a);
  return with_sign(log_of_one_plus(far ? a : excess, far), x);
}
EXPORT_UNARY(asinh, area_sine(x))

GENERIC Real area_cosine(Real x) {
  bool far = x >= far_from_one<Real>;
  Real excess = (x - 1) + quick_root(fused(x, x, -1));
  Real value = log_of_one_plus(far ? x : excess, far);
  return has_sign(x) ? not_a_number<Real> : value;
}
EXPORT_UNARY(acosh, area_cosine(x))

GENERIC Real area_tangent(Real x) {
  Real a = magnitude(x);
  // 2 a / (1 - a), in a form whose main term is exact.
  Real excess = fused(a + a, a * quick_reciprocal(1 - a), a + a);
  if (top(a) >= top(Real(1))) excess = a == 1 ? infinity<Real> : not_a_number<Real>;
  return with_sign(Real(0.5) * log_of_one_plus(excess), x);
}
EXPORT_UNARY(atanh, area_tangent(x))
