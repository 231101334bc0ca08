// Powers. Small constant exponents never get here: see prelude/math_overloads.h.
#pragma once

// Returns 2^(y * logarithm). Programs count on 3^2 being 9, and the hardware's exponential is too
// rough for that. So it serves only where the result is near or past the ends of the range.
INLINE float exp2_of_product(float y, pair<float> logarithm) {
  held_exponent held = hold_exponent(y * logarithm.high, 1);
  float r = fused(y, logarithm.low, fused(y, logarithm.high, -held.n));
  return (magnitude(r) < 0.501F ? fused(exp2_tail(r), r, 1) : approximate_exp2(r)) * held.scale;
}
INLINE double exp2_of_product(double y, pair<double> logarithm) {
  integer<double> n = nearest_product(y, logarithm.high);
  double r = fused(y, logarithm.low, fused(y, logarithm.high, -n.value));
  return finish_exp(small_exp2(r), n.bits, n.value, 1021);
}

GENERIC Real power(Real x, Real y) {
  Real size = magnitude(x);
  Real value = exp2_of_product(y, wide_log2(size));
  if (RARELY(has_sign(x) || is_nan(value))) {
    bool at_limit = is_nan(value); // x is 0, or one of the two is not finite
    if (at_limit) value = (size > 1) == (y > 0) ? infinity<Real> : 0;
    if (__builtin_isunordered(x, y)) value = x + y;
    if (y == 0 || x == 1 || (size == 1 && !is_nan(y))) value = 1;
    Real parity = magnitude(fused(nearest(y * Real(0.5)), -2, y));
    if (parity == 1) value = with_sign(value, x);
    else if (!at_limit && nearest(y) != y) value = not_a_number<Real>;
  }
  return value;
}
EXPORT_BOTH(Real, pow, (Real x, Real y), power(x, y))

EXPORT double __nv_powi(double x, int n) { return power(x, double(n)); }

EXPORT float __nv_powif(float x, int n) {
  float y = float(n);
  pair<float> logarithm = wide_log2(magnitude(x));
  if (RARELY(magnitude(y) >= 0x1p24F)) {
    // The bits of n that a float cannot hold go into the logarithm, as a relative change.
    y = float(n & ~127);
    logarithm.low = fused(logarithm.high, float(n & 127) * quick_reciprocal(y), logarithm.low);
  }
  float value = exp2_of_product(y, logarithm);
  if (RARELY(is_nan(value)))
    value = n == 0 ? 1 : is_nan(x) ? x : (x != 0) == (n > 0) ? infinity<float> : 0;
  return n & 1 ? with_sign(value, x) : value;
}
