// The inverses of sine, cosine and tangent.
#pragma once

// c - x
GENERIC Real taken_from(constant c, Real x) { return high<Real>(c) - x + low<Real>(c); }

// Returns asin(a) for a up to 1/2. Above that (`folded`) it returns acos(a) / 2, which is the
// arcsine of sqrt((1 - a) / 2).
GENERIC Real folded_arcsine(Real a, bool folded, Real root_of(Real)) {
  Real gap = fused(a, -0.5, 0.5);
  Real t = folded ? gap : a * a;
  Real root = root_of(gap);
  Real s = folded ? root : a;
  return fused(s * t, asin_tail(t), s);
}

GENERIC Real arcsine(Real x) {
  bool folded = !is_below(x, Real(0.5));
  // Subtracting from pi / 2 cancels one bit, so this needs the more accurate square root.
  Real value = folded_arcsine(magnitude(x), folded, close_root);
  return with_sign(folded ? fused(value, -2, high<Real>(half_pi)) + low<Real>(half_pi) : value, x);
}
EXPORT_UNARY(asin, arcsine(x))

GENERIC Real arccosine(Real x) {
  bool folded = !is_below(x, Real(0.5));
  Real value = with_sign(folded_arcsine(magnitude(x), folded, quick_root), x);
  Real base = !folded ? high<Real>(half_pi) : has_sign(x) ? high<Real>(pi) : 0;
  return fused(value, folded ? 2 : -1, base);
}
EXPORT_UNARY(acos, arccosine(x))

// For x from 0 to 1.
GENERIC Real small_arctangent(Real x) { return fused(x * x * atan_tail(x * x), x, x); }

GENERIC Real arctangent(Real x) {
  Real a = magnitude(x);
  bool steep = a > 1;
  Real inverse = quick_reciprocal(is_float<Real> ? a : at_most(a, 0x1p100));
  Real value = small_arctangent(steep ? inverse : a);
  return with_sign(steep ? taken_from(half_pi, value) : value, x);
}
EXPORT_UNARY(atan, arctangent(x))

GENERIC Real angle_of_point(Real y, Real x) {
  bool steep = magnitude(y) > magnitude(x);
  Real shorter = magnitude(steep ? x : y);
  Real longer = magnitude(steep ? y : x);
  Real ratio = shorter / longer;
  if (shorter == longer) ratio = longer == 0 ? 0 : 1;
  Real value = negated_if_odd(small_arctangent(ratio), steep != has_sign(x));
  Real quarters = steep ? 1 : has_sign(x) ? 2 : 0;
  return with_sign(fused(quarters, high<Real>(half_pi), fused(quarters, low<Real>(half_pi), value)),
                   y);
}
EXPORT_BOTH(Real, atan2, (Real y, Real x), angle_of_point(y, x))
