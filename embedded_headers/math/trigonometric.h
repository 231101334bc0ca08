// Sine, cosine and tangent.
#pragma once

// The sine and cosine of a reduced angle, and the quarter turns that were removed.
template <class Real> struct direction {
  Real sin, cos;
  unsigned quarters;
};
GENERIC Real sine(direction<Real> d) {
  return negated_if_odd(d.quarters & 1 ? d.cos : d.sin, d.quarters >> 1);
}
GENERIC Real cosine(direction<Real> d) {
  return negated_if_odd(d.quarters & 1 ? d.sin : d.cos, (d.quarters + 1) >> 1);
}

GENERIC direction<Real> direction_of(Real x) {
  auto [r, quarters] = reduce(x);
  Real t = r * r;
  return {odd_series(r, t, sin_tail(t)), fused(t, cos_tail(t), 1), quarters};
}

GENERIC void sine_and_cosine(Real x, Real &sin, Real &cos) {
  direction<Real> d = direction_of(x);
  sin = sine(d);
  cos = cosine(d);
}
EXPORT_BOTH(void, sincos, (Real x, Real *sin, Real *cos), sine_and_cosine(x, *sin, *cos))
EXPORT float __nv_sinf(float x) { return sine(direction_of(x)); }
EXPORT float __nv_cosf(float x) { return cosine(direction_of(x)); }

// In double, one polynomial over half a turn costs less than two polynomials over a quarter turn.
// Its rounding errors could take a result just past 1, so within_one clamps it.
INLINE double within_one(double x) {
  return __builtin_bit_cast(double, words{!is_below(x, 1.0) ? 0 : bottom(x), top(x)});
}
GENERIC Real wide_sine(Real r) { return odd_series(r, r * r, wide_sin_tail(r * r)); }

// Returns an angle of at most pi / 2 whose sine equals that of x plus `more_quarters` quarter
// turns.
INLINE double fold_huge(double x, unsigned more_quarters) {
  auto [rest, quarters] = narrowed(reduce_huge(x));
  quarters += more_quarters;
  return negated_if_odd(quarters & 1 ? half_pi.high - magnitude(rest) : rest, quarters >> 1);
}

EXPORT double __nv_sin(double x) {
  integer<double> n = nearest_product(x, two_over_pi.high / 2);
  double r = negated_if_odd(less_quarters(x, n.value, 2), unsigned(n.bits));
  if (RARELY(is_huge_angle(x))) r = fold_huge(x, 0);
  return within_one(wide_sine(r));
}

EXPORT double __nv_cos(double x) {
  unsigned odd = unsigned(floor_of_product(x, two_over_pi.high).bits) | 1;
  double r = negated_if_odd(less_quarters(x, double(int(odd))), ~odd >> 1);
  if (RARELY(is_huge_angle(x))) r = fold_huge(x, 1);
  return within_one(wide_sine(r));
}

EXPORT float __nv_tanf(float x) {
  auto [r, quarters] = reduce(x);
  float t = r * r;
  float value = fused(r * t, tan_tail(t), r);
  return quarters & 1 ? approximate_reciprocal(-value) : value;
}

// The tangent is a quotient of two polynomials, so an odd quarter turn only swaps them. Each
// polynomial keeps its first term separate, and the division is corrected with the unrounded sums.
EXPORT double __nv_tan(double x) {
  auto [r, quarters] = reduce_widely(x);
  double t = r.high * r.high;
  pair<double> odd = {r.high, fused(r.high * t, tan_above(t), r.low)};
  pair<double> even = {1, t * tan_below(t)};
  pair<double> above = quarters & 1 ? even : odd;
  pair<double> below = quarters & 1 ? odd : even;
  double inverse = rough_reciprocal(below.high + below.low);
  double quotient = (above.high + above.low) * inverse;
  double rest = fused(-quotient, below.low, fused(-quotient, below.high, above.high)) + above.low;
  double value = fused(rest, inverse, quotient);
  // The sign comes from r, because the sums lose the sign of -0.
  return with_sign(value, negated_if_odd(r.high, quarters));
}

GENERIC Real sinpi_series(Real r, Real tail) {
  return fused(r, high<Real>(pi), r * fused(r * r, tail, low<Real>(pi)));
}

GENERIC direction<Real> direction_of_half_turns(Real x) {
  auto [r, quarters] = reduce_half_turns(x);
  return {sinpi_series(r, sinpi_tail(r * r)), fused(r * r, cospi_tail(r * r), 1), quarters};
}

// A zero of sinpi has the sign of x, and a zero of cospi is always +0.
GENERIC Real half_turn_sine(direction<Real> d, Real x) {
  Real value = sine(d);
  return value == 0 ? with_sign(0, x) : value;
}

GENERIC void half_turn_sine_and_cosine(Real x, Real &sin, Real &cos) {
  direction<Real> d = direction_of_half_turns(x);
  sin = half_turn_sine(d, x);
  cos = cosine(d) + 0;
}
EXPORT_BOTH(void, sincospi, (Real x, Real *sin, Real *cos),
            half_turn_sine_and_cosine(x, *sin, *cos))

INLINE float sine_of_half_turns(float x) { return half_turn_sine(direction_of_half_turns(x), x); }
INLINE double sine_of_half_turns(double x) {
  double a = without_whole_turns(magnitude(x));
  integer<double> n = nearest_product(a, 1);
  double r = negated_if_odd(a - n.value, unsigned(n.bits)) + 0;
  return negated_if_odd(within_one(sinpi_series(r, wide_sinpi_tail(r * r))), has_sign(x));
}
EXPORT_UNARY(sinpi, sine_of_half_turns(x))

EXPORT float __nv_cospif(float x) { return cosine(direction_of_half_turns(x)) + 0; }
EXPORT double __nv_cospi(double x) {
  x = without_whole_turns(x);
  integer<double> n = nearest_product(x, 1);
  double r = negated_if_odd(0.5 - magnitude(x - n.value), unsigned(n.bits)) + 0;
  return within_one(sinpi_series(r, wide_sinpi_tail(r * r)));
}
