// Takes the whole quarter turns out of an angle.
#pragma once

// An angle as quarter turns and a rest of at most pi / 4 or so.
template <class Real> struct angle {
  Real rest;
  unsigned quarters;
};

// Payne and Hanek's reduction: of x 2 / pi, only three words from just above the point matter. The
// top two bits of their product with x count the quarters, and the others are a fraction of one.
RARE angle<float> reduce_huge(float x) {
  if (!is_finite(x)) return {not_a_number<float>, 0};
  unsigned digits = (top(x) & 0x7fffff) | 0x800000;
  unsigned first_bit = (top_of_magnitude(x) >> 23) - 150 + 30;
  const unsigned *word = two_over_pi_words + first_bit / 32;
  auto window = [&](int i) { return (u64(word[i]) << 32 | word[i + 1]) << first_bit % 32 >> 32; };
  u64 turns = (digits * window(0) << 32) + digits * window(1) + (digits * window(2) >> 32);
  i64 fraction = i64(turns << 2);
  float upper = float(fraction);
  float lower = float(fraction - i64(upper * 0.5F) - i64(upper * 0.5F));
  float rest = fused(upper, high<float>(half_pi),
                     fused(upper, low<float>(half_pi), lower * high<float>(half_pi))) *
               0x1p-64F;
  unsigned quarters = unsigned(turns >> 62) + (fraction < 0);
  return x < 0 ? angle<float>{-rest, -quarters} : angle<float>{rest, quarters};
}

// A double's rest comes in two parts, for the tangent.
struct wide_angle {
  pair<double> rest;
  unsigned quarters;
};

RARE wide_angle reduce_huge(double x) {
  using u128 = unsigned __int128;
  if (!is_finite(x)) return {{not_a_number<double>, 0}, 0};
  u64 digits = u64((top(x) & 0xfffff) | 0x100000) << 32 | bottom(x);
  unsigned first_bit = (top_of_magnitude(x) >> 20) - 1075 + 62;
  const u64 *word = two_over_pi_long_words + first_bit / 64;
  unsigned shift = first_bit % 64;
  auto window = [&](int i) { return word[i] << shift | word[i + 1] >> 1 >> (63 - shift); };
  u128 turns = (u128(digits * window(0)) << 64) + u128(digits) * window(1) +
               (u128(digits) * window(2) >> 64);
  // Three pieces that doubles hold exactly; the first has the sign. Where its sum with the second
  // cancels, that sum is exact.
  constexpr u64 piece = (1ULL << 42) - 1;
  double first = double(i64(u64(turns >> 62)) >> 22) * 0x1p-42;
  double second = double(u64(turns >> 42) & piece) * 0x1p-84;
  double upper = first + second;
  double lower = fused(double(u64(turns) & piece), 0x1p-126, second + (first - upper));
  double rest = (upper + lower) * half_pi.high;
  double rest_low =
      fused(upper, half_pi.low, fused(lower, half_pi.high, fused(upper, half_pi.high, -rest)));
  unsigned quarters = unsigned(turns >> 126) + (first < 0);
  return x < 0 ? wide_angle{{-rest, -rest_low}, -quarters} : wide_angle{{rest, rest_low}, quarters};
}

// Below this size, Cody and Waite's reduction by pi / 2 in three parts is accurate.
INLINE bool is_huge_angle(float x) { return magnitude(x) >= 0x1p16F; }
INLINE bool is_huge_angle(double x) { return top_of_magnitude(x) >= top(0x1p31); }

// x - n steps pi / 2
GENERIC Real less_quarters(Real x, Real n, also<Real> steps = 1) {
  using parts = half_pi_parts<Real>;
  x = fused(n, -steps * parts::first, x);
  return fused(n, -steps * parts::third, fused(n, -steps * parts::second, x));
}

GENERIC angle<Real> reduce(Real x) {
  if (RARELY(is_huge_angle(x))) {
    auto [rest, quarters] = reduce_huge(x);
    if constexpr (is_float<Real>) return {rest, quarters};
    else return {rest.high + rest.low, quarters};
  }
  integer<Real> n = nearest_product(x, high<Real>(two_over_pi));
  return {less_quarters(x, n.value), unsigned(n.bits)};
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

// x less an even integer, small enough to round by adding. It is NaN for an infinity.
GENERIC Real without_whole_turns(Real x) {
  if (is_float<Real> || RARELY(top_of_magnitude(x) >= top(Real(0x1p49))))
    return fused(nearest(x * Real(0.5)), -2, x);
  return x;
}

// The angle x pi. Its rest too is in units of pi.
GENERIC angle<Real> reduce_half_turns(Real x) {
  x = without_whole_turns(x);
  integer<Real> n = nearest_product(x, 2);
  return {fused(n.value, -0.5, x), unsigned(n.bits)};
}
