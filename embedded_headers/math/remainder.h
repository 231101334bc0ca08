// The remainders of division, which are exact.
#pragma once

template <class Real> struct division {
  Real rest;
  unsigned quotient; // only the low bits
};

// Subtracts from a the multiple of b that leaves a remainder from 0 up to b. The quotient must have
// far fewer bits than a rough_reciprocal gets right, and a must be at least b.
GENERIC division<Real> divide_once(Real a, Real b, Real inverse) {
  integer<Real> quotient = nearest_product(a, inverse);
  Real rest = fused(-quotient.value, b, a);
  return {has_sign(rest) ? rest + b : rest, unsigned(quotient.bits) - has_sign(rest)};
}
template <class Real> constexpr int quotient_bits = is_float<Real> ? 20 : 31;

// With `to_nearest`, moves to the nearer multiple of b, and in a tie to the even one.
template <bool to_nearest, class Real> INLINE division<Real> settled(division<Real> d, Real b) {
  Real other = b - d.rest;
  bool up = to_nearest && ((other < d.rest) | ((other == d.rest) & bool(d.quotient & 1)));
  return {up ? -other : d.rest, d.quotient + up};
}

// This works for any a and b whose sign bits are clear.
template <bool to_nearest, class Real> RARE division<Real> long_division(Real a, Real b) {
  if (!is_finite(a) || !(b > 0)) return {not_a_number<Real>, 0};
  if (a < b) return settled<to_nearest>({a, 0}, b);
  decomposed<Real> above = decompose(a);
  decomposed<Real> below = decompose(b);
  Real inverse = rough_reciprocal(below.mantissa);
  division<Real> done = {above.mantissa, 0};
  int left = above.exponent - below.exponent;
#pragma nounroll
  do {
    int step = smaller(left, quotient_bits<Real> - 1);
    left -= step;
    division<Real> next =
        divide_once(done.rest * power_of_two<Real>(step), below.mantissa, inverse);
    done = {next.rest, (done.quotient << step) + next.quotient};
  } while (left);
  // We settle the quotient before scaling, because scaling may flush a denormal remainder to 0.
  done = settled<to_nearest>(done, below.mantissa);
  return {scaled(done.rest, below.exponent), done.quotient};
}

template <bool to_nearest, class Real> INLINE division<Real> divide(Real a, Real b) {
  if (RARELY(!is_within(b, by_type<Real>(0x1p-100F, 0x1p-900), by_type<Real>(0x1p100F, 0x1p900)) ||
             top(a) >= top(with_exponent_added(b, quotient_bits<Real>))))
    return long_division<to_nearest>(a, b);
  return settled<to_nearest>(a < b ? division<Real>{a, 0} : divide_once(a, b, rough_reciprocal(b)),
                             b);
}

EXPORT_BOTH(Real, fmod, (Real x, Real y),
            with_sign(divide<false>(magnitude(x), magnitude(y)).rest, x))

GENERIC Real nearest_remainder(Real x, Real y, int *low_bits) {
  auto [rest, quotient] = divide<true>(magnitude(x), magnitude(y));
  if (low_bits) *low_bits = has_sign(x) == has_sign(y) ? int(quotient & 7) : -int(quotient & 7);
  return negated_if_odd(rest, has_sign(x));
}
EXPORT_BOTH(Real, remquo, (Real x, Real y, int *low_bits), nearest_remainder(x, y, low_bits))
EXPORT_BOTH(Real, remainder, (Real x, Real y), nearest_remainder(x, y, nullptr))
