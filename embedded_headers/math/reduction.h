// Argument reduction: removes the whole quarter turns from an angle.
#pragma once

// An angle as a number of quarter turns and a remainder of at most about pi / 4.
template <class Real> struct angle {
  Real rest;
  unsigned quarters;
};

// Returns the fractional part of x / (2 pi) in fixed point: the top two bits count quarter turns,
// and the others are a fraction of a quarter turn. This is Payne and Hanek's reduction. Only a few
// words of 2 / pi matter, starting just above the binary point of the product. The loop stays
// rolled to spare the caller's registers.
template <class Turns, class Real> INLINE Turns turns_in(Real x) {
  constexpr unsigned leading_one = 1U << exponent_shift<Real>;
  u64 digits = (top(x) & (leading_one - 1)) | leading_one;
  if (!is_float<Real>) digits = digits << 32 | bottom(x);
  unsigned first_bit = unsigned(exponent_of(x) - precision<Real> + 31);
  const unsigned *word = two_over_pi_words + first_bit / 32;
  Turns turns = 0;
  u64 carry = 0;
#pragma nounroll
  for (int i = is_float<Real> ? 2 : 5; i >= 0; i--) {
    u64 window = (u64(word[i]) << 32 | word[i + 1]) << first_bit % 32 >> 32;
    u64 product = unsigned(digits) * window + unsigned(carry);
    turns = turns >> 32 | Turns(product) << (8 * sizeof turns - 32);
    carry = (digits >> 32) * window + (carry >> 32) + (product >> 32);
  }
  return has_sign(x) ? -turns : turns;
}

RARE angle<float> reduce_huge(float x) {
  if (!is_finite(x)) return {not_a_number<float>, 0};
  u64 turns = turns_in<u64>(x);
  i64 fraction = i64(turns << 2);
  // We split the fraction in two. The first piece has so few bits that a float holds it exactly.
  int spare = larger(40 - __builtin_clzll(u64(fraction ^ fraction >> 63) | 1), 0);
  i64 leading = i64(u64(fraction) >> spare << spare);
  float upper = float(leading);
  float lower = fused(upper, low<float>(half_pi), float(fraction - leading) * high<float>(half_pi));
  return {fused(upper, high<float>(half_pi), lower) * 0x1p-64F,
          unsigned(turns >> 62) + (fraction < 0)};
}

// For a double the remainder has two parts, because the tangent needs the extra precision.
struct wide_angle {
  pair<double> rest;
  unsigned quarters;
};

RARE wide_angle reduce_huge(double x) {
  if (!is_finite(x)) return {{not_a_number<double>, 0}, 0};
  auto turns = turns_in<unsigned __int128>(x);
  // We split the fraction into three pieces that doubles hold exactly, and the first carries the
  // sign. If the first two cancel, their sum is exact.
  constexpr u64 piece = (1ULL << 42) - 1;
  double first = double(i64(u64(turns >> 62)) >> 22) * 0x1p-42;
  double second = double(u64(turns >> 42) & piece) * 0x1p-84;
  double upper = first + second;
  double lower = fused(double(u64(turns) & piece), 0x1p-126, second + (first - upper));
  double rest = (upper + lower) * half_pi.high;
  double rest_low =
      fused(upper, half_pi.low, fused(lower, half_pi.high, fused(upper, half_pi.high, -rest)));
  return {{rest, rest_low}, unsigned(turns >> 126) + (first < 0)};
}

// Below this size, Cody and Waite's reduction by pi / 2 in three parts is accurate.
INLINE bool is_huge_angle(float x) { return magnitude(x) >= 0x1p16F; }
INLINE bool is_huge_angle(double x) { return !is_below(x, 0x1p31); }

// Returns x - n * steps * pi / 2.
GENERIC Real less_quarters(Real x, Real n, also<Real> steps = 1) {
  using parts = half_pi_parts<Real>;
  x = fused(n, -steps * parts::first, x);
  return fused(n, -steps * parts::third, fused(n, -steps * parts::second, x));
}

INLINE angle<float> narrowed(angle<float> a) { return a; }
INLINE angle<double> narrowed(wide_angle a) { return {a.rest.high + a.rest.low, a.quarters}; }

GENERIC angle<Real> reduce(Real x) {
  // Only the low two bits of the quarter count matter, so we need not subtract the rounder's bits.
  Real sum = fused(x, high<Real>(two_over_pi), rounder<Real>);
  angle<Real> a = {less_quarters(x, sum - rounder<Real>), bottom(sum)};
  if (RARELY(is_huge_angle(x))) a = narrowed(reduce_huge(x));
  return a;
}

INLINE wide_angle reduce_widely(double x) {
  if (RARELY(is_huge_angle(x))) return reduce_huge(x);
  using parts = half_pi_parts<double>;
  auto [n, quarters] = nearest_product(x, two_over_pi.high);
  double exact = fused(n, -parts::first, x);
  double rest = exact - n * parts::second; // not fused, so that exact - rest is exact too
  return {{rest, fused(n, -parts::third, fused(n, -parts::second, exact - rest))},
          unsigned(quarters)};
}

// Subtracts an even integer from x where needed, so that the result is small enough to be rounded
// by adding `rounder`. An infinity gives NaN.
GENERIC Real without_whole_turns(Real x) {
  if (is_float<Real> || RARELY(!is_below(x, Real(0x1p49))))
    return fused(nearest(x * Real(0.5)), -2, x);
  return x;
}

// Reduces the angle x * pi. The remainder is also in units of pi.
GENERIC angle<Real> reduce_half_turns(Real x) {
  x = without_whole_turns(x);
  integer<Real> n = nearest_product(x, 2);
  return {fused(n.value, -0.5, x), unsigned(n.bits)};
}
