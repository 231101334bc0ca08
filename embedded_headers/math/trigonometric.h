// The circular functions and their inverses.
#pragma once

// An angle as quarter turns and a rest of at most pi / 4.
struct angle {
  pair rest;
  int quarters;
};

// Payne and Hanek's reduction: of x 2 / pi, only the 192 bits from just above the point matter.
RARE angle reduce_huge(double x) {
  using u128 = unsigned __int128;
  u64 digits = (bits_of(x) & ((1ULL << 52) - 1)) | (1ULL << 52);
  int first_bit = int(bits_of(x) >> 52 & 0x7ff) - 1075 + 62;
  const u64 *word = two_over_pi_bits + first_bit / 64;
  int shift = first_bit % 64;
  auto window = [&](int i) { return u64((u128(word[i]) << 64 | word[i + 1]) << shift >> 64); };
  // The top two bits count the quarters, and the others are the fraction of one.
  u128 turns = (u128(digits * window(0)) << 64) + u128(digits) * window(1) +
               (u128(digits) * window(2) >> 64);
  u128 fraction = turns << 2;
  int quarters = int(turns >> 126) + int(fraction >> 127);

  // Three pieces that doubles hold exactly; the first has the sign.
  constexpr u64 piece = (1ULL << 43) - 1;
  pair sum = exact_sum(double(i64(fraction >> 64) >> 22) * 0x1p-42,
                       double(u64(fraction >> 43) & piece) * 0x1p-85) +
             double(u64(fraction) & piece) * 0x1p-128;
  pair rest = sum * half_pi;
  return x < 0 ? angle{-rest, -quarters} : angle{rest, quarters};
}

INLINE angle reduce(double x) {
  if (!is_finite(x)) return {{not_a_number, 0}, 0};
  if (magnitude(x) > 0x1p30) return reduce_huge(x);
  double n = nearest(x * two_over_pi.high);
  pair middle = exact_product(n, -half_pi.low);
  pair rest = exact_sum(fused(n, -half_pi.high, x), middle.high);
  return {{rest.high, rest.low + fused(n, -half_pi_third_part, middle.low)}, int(n)};
}

// The angle x pi.
INLINE angle reduce_half_turns(double x) {
  if (!is_finite(x)) return {{not_a_number, 0}, 0};
  if (magnitude(x) >= 0x1p53) return {{0, 0}, 0};
  double n = nearest(2 * x);
  return {pi * fused(n, -0.5, x), int(i64(n) & 3)};
}

INLINE pair small_sine(pair r) {
  double t = r.high * r.high;
  return ordered_sum(r.high, fused(t, fused(r.high, sin_tail(t), -0.5 * r.low), r.low));
}

INLINE pair small_cosine(pair r) {
  pair t = exact_product(r.high, r.high);
  pair head = ordered_sum(1, -0.5 * t.high);
  double tail = fused(t.high * t.high, cos_tail(t.high), fused(-r.high, r.low, -0.5 * t.low));
  return ordered_sum(head.high, head.low + tail);
}

INLINE pair sine(angle a) {
  pair value = a.quarters & 1 ? small_cosine(a.rest) : small_sine(a.rest);
  return a.quarters & 2 ? -value : value;
}
INLINE pair cosine(angle a) { return sine({a.rest, a.quarters + 1}); }

EXPORT double __nv_sin(double x) { return x == 0 ? x : sine(reduce(x)).high; }
EXPORT double __nv_cos(double x) { return cosine(reduce(x)).high; }

EXPORT void __nv_sincos(double x, double *sin, double *cos) {
  angle a = reduce(x);
  *sin = x == 0 ? x : sine(a).high;
  *cos = cosine(a).high;
}

EXPORT double __nv_tan(double x) {
  angle a = reduce(x);
  return x == 0 ? x : (sine(a) / cosine(a)).high;
}

EXPORT double __nv_sinpi(double x) {
  double value = sine(reduce_half_turns(x)).high;
  return value == 0 ? with_sign(0, x) : value;
}
EXPORT double __nv_cospi(double x) { return cosine(reduce_half_turns(x)).high + 0.0; }

EXPORT void __nv_sincospi(double x, double *sin, double *cos) {
  *sin = __nv_sinpi(x);
  *cos = __nv_cospi(x);
}

// The angle of the point (x, y), for y and x of at least 0, and not both 0 or both infinite.
INLINE pair first_quadrant(double y, double x) {
  double ratio = y > x ? x / y : y / x;
  double t = ratio * ratio;
  pair small = ordered_sum(ratio, ratio * t * atan_tail(t));
  return y > x ? half_pi - small : small;
}

EXPORT double __nv_atan(double x) { return with_sign(first_quadrant(magnitude(x), 1).high, x); }

EXPORT double __nv_atan2(double y, double x) {
  pair value = magnitude(x) != magnitude(y) ? first_quadrant(magnitude(y), magnitude(x))
               : y == 0                     ? pair{0, 0}
                                            : half_pi * 0.5;
  return with_sign((__builtin_signbit(x) ? pi - value : value).high, y);
}

// asin(x) for x up to 1/2, and above that acos(x) / 2, which is the arcsine of sqrt((1 - x) / 2).
INLINE pair folded_arcsine(double x) {
  double t = x > 0.5 ? fused(x, -0.5, 0.5) : x * x;
  pair s = x <= 0.5 ? pair{x, 0} : t == 0 ? pair{0, 0} : root(pair{t, 0});
  return ordered_sum(s.high, fused(s.high * t, asin_tail(t), s.low));
}

EXPORT double __nv_asin(double x) {
  pair value = folded_arcsine(magnitude(x));
  return with_sign((magnitude(x) > 0.5 ? half_pi - value * 2 : value).high, x);
}

EXPORT double __nv_acos(double x) {
  pair value = folded_arcsine(magnitude(x));
  if (magnitude(x) <= 0.5) return (half_pi + (x < 0 ? value : -value)).high;
  return x < 0 ? (pi - value * 2).high : 2 * value.high;
}
