// The gamma function and its logarithm.
#pragma once

// Stirling's series for a of at least 3.5: log2 gamma(a) = factor logarithm + rest + a constant.
template <class Real> struct stirling_terms {
  Real factor;
  pair<Real> logarithm;
  Real rest;
};
GENERIC stirling_terms<Real> stirling(Real a) {
  // We split log2(e) in two. The first part has so few bits that subtracting it is exact.
  constexpr Real short_part = Real(i64(log2_e.high * 0x1p18)) * Real(0x1p-18);
  constexpr Real other_part = Real(log2_e.high - double(short_part) + log2_e.low);
  pair<Real> wide = wide_log2(a);
  Real head = wide.high - short_part;
  Real sum = head - other_part;
  Real inverse = quick_reciprocal(a);
  return {a - Real(0.5),
          {sum, (head - sum - other_part) + wide.low},
          inverse * high<Real>(log2_e) * stirling_tail(inverse * inverse)};
}

// Applies the recurrence from gamma(1 + r), so that small factorials are exact.
GENERIC Real gamma_by_steps(Real x) {
  integer<Real> n = nearest_product(x, 1);
  Real r = x - n.value;
  Real reciprocal = fused(r, reciprocal_gamma_tail(r), 1);
  bool up = n.bits > 0;
  Real term = up ? x - 1 : x;
  Real product = 1;
#pragma nounroll
  for (int left = up ? n.bits - 1 : 1 - n.bits; left > 0; left--) {
    product *= term;
    term += up ? Real(-1) : Real(1);
  }
  return (up ? product : 1) / (up ? reciprocal : reciprocal * product);
}

GENERIC Real gamma(Real x) {
  bool negative = has_sign(x);
  bool whole = nearest(x) == x;
  if (negative && x != 0 && whole) return not_a_number<Real>;
  // A float holds the factorials up to 13! exactly.
  if (magnitude(x) < (whole ? 15 : by_type<Real>(3.5, 12.5))) return gamma_by_steps(x);

  // gamma(-a) = pi / (a sin(-pi a) gamma(a)). The constants' integer parts go into the exponent.
  Real a = at_most(magnitude(x), by_type<Real>(50, 200));
  auto [y, logarithm, rest] = stirling(a);
  rest += negative ? Real(log2_reflected_offset.high + 1 + log2_reflected_offset.low)
                   : Real(log2_stirling_offset.high - 1 + log2_stirling_offset.low);
  integer<Real> n = integer_in(fused(y, logarithm.high, rest) + rounder<Real>);
  Real r = fused(y, logarithm.high, -n.value) + fused(y, logarithm.low, rest);
  Real value;
  if constexpr (is_float<Real>) value = approximate_exp2(negative ? -r : r);
  else value = small_exp2(negative ? -r : r);
  if (negative) value /= a * sine_of_half_turns(x);
  return scaled(value, negative ? 1 - n.bits : n.bits + 1);
}
EXPORT_UNARY(tgamma, gamma(x))

// lgamma(a), for a above -1/2.
GENERIC Real direct_log_gamma(Real a) {
  Real log = logarithm(magnitude(a));
  if (a >= 4) {
    Real inverse = quick_reciprocal(at_most(a, Real(0x1p100)));
    Real rest = fused(inverse, stirling_tail(inverse * inverse), high<Real>(stirling_offset));
    return fused(a - Real(0.5), log - 1, rest);
  }
  // Below 1/2 we use lgamma(a) = lgamma(a + 1) - log |a|.
  bool stepped = a < Real(0.5);
  Real from_one = stepped ? a : a - 1;
  Real zeros = fused(from_one, from_one, -from_one);
  Real t = from_one + Real(0.5);
  Real ratio = lgamma_above(t) * quick_reciprocal(fused(t, lgamma_below(t), 1));
  return fused(zeros, 0.4375, fused(zeros, ratio, stepped ? -log : 0));
}

// lgamma(-a), by reflection.
template <class Real> RARE Real reflected_log_gamma(Real a) {
  if (nearest(a) == a) return infinity<Real>;
  Real reflector = magnitude(a * sine_of_half_turns(a));
  if (a < 4) return taken_from(log_pi, logarithm(reflector)) - direct_log_gamma(a);
  // Near a pole the two logarithms partly cancel, so they need more bits.
  auto [y, logarithm, rest] = stirling(a);
  pair<Real> wide = wide_log2(reflector);
  rest += wide.low + high<Real>(log2_reflected_offset);
  return (fused(y, logarithm.high, wide.high) + fused(y, logarithm.low, rest)) * -high<Real>(ln2);
}

EXPORT_UNARY(lgamma, RARELY(x <= Real(-0.5)) ? reflected_log_gamma(-x) : direct_log_gamma(x))
