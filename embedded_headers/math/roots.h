// Roots and Euclidean norms.
#pragma once

EXPORT double __nv_rsqrt(double x) {
  double value = quick_rsqrt(x);
  if (RARELY(!is_normal_and_positive(x))) {
    x *= 0x1p54;
    value = is_normal_and_positive(x) ? quick_rsqrt(x) * 0x1p27 : approximate_rsqrt(x);
  }
  return value;
}

// Newton's step brings the estimate within one ulp. From each such estimate, the last step rounds
// correctly for all 2^24 fractions.
INLINE float rounded_rsqrt_of_normal(float x) {
  float fraction = with_top(x, (top(x) & 0xffffff) | top(0.5F));
  float y = approximate_rsqrt(fraction);
  y = fused(fused(-fraction, y * y, 1), 0.5F * y, y);
  float square = y * y;
  float error = fused(-fraction, fused(y, y, -square), fused(-fraction, square, 1));
  y = fused(fused(0.375F, error, 0.5F), y * error, y);
  return with_top(y, top(y) - unsigned(int(top(x) - top(fraction)) >> 1));
}
EXPORT float __nv_frsqrt_rn(float x) {
  float value = rounded_rsqrt_of_normal(x);
  if (RARELY(!is_normal_and_positive(x))) {
    x *= 0x1p24F;
    value = is_normal_and_positive(x) ? rounded_rsqrt_of_normal(x) * 0x1p12F : approximate_rsqrt(x);
  }
  return value;
}

EXPORT float __nv_cbrtf(float x) {
  float inverse_square = approximate_exp2(full_range_log2(magnitude(x)) * (-2.0F / 3));
  float y = x * inverse_square;
  float error = fused(-(y * inverse_square), y, 1);
  return is_nan(error) ? x + x : fused(y * (1.0F / 3), error, y);
}

EXPORT float __nv_rcbrtf(float x) {
  float y = with_sign(approximate_exp2(full_range_log2(magnitude(x)) * (-1.0F / 3)), x);
  float error = fused(-(x * y), y * y, 1);
  return is_nan(error) ? y : fused(y * (1.0F / 3), error, y);
}

// Returns 1 / cbrt(x) to 19 bits, with a bottom word of 0, so that its square is exact. Shifts
// convert the double's top word to a float and back.
INLINE double approximate_rcbrt(double x) {
  constexpr unsigned rebias = (bias<double> - bias<float>) << exponent_shift<double>;
  unsigned word = top_of_magnitude(x);
  int third = -bias<double> / 3;
  if (RARELY(word < top(least_normal<double>))) {
    word = top_of_magnitude(x * 0x1p54);
    third -= 18;
  }
  unsigned steps = word / (3U << exponent_shift<double>);
  word += top(1.0) - steps * (3U << exponent_shift<double>);
  float y = approximate_exp2(approximate_log2(with_top(0.0F, (word - rebias) << 3)) * (-1.0F / 3));
  return with_sign(with_exponent_added(with_top(0.0, (top(y) >> 3) + rebias), -third - int(steps)),
                   x);
}

EXPORT double __nv_cbrt(double x) {
  double inverse = approximate_rcbrt(x);
  double y = x * (inverse * inverse);
  double error = fused(-y, inverse, 1);
  double value = fused(y * error, fused(error, 5.0 / 9, 2.0 / 3), y);
  return is_below(error, 0.5) ? value : x;
}

EXPORT double __nv_rcbrt(double x) {
  double y = approximate_rcbrt(x);
  double error = fused(-(x * y), y * y, 1);
  if (RARELY(!is_below(error, 0.5))) return approximate_reciprocal(x);
  return fused(y * error, fused(error, 2.0 / 9, 1.0 / 3), y);
}

// `element(i)` gives each of `count` elements, whose squares add up to `sum`, a normal number.
template <bool reciprocal, class Real, class Element>
INLINE Real length_from(Real sum, int count, Element element) {
  // A quick root could miss an exact length, such as the 5 of hypotf(3, 4).
  if constexpr (!reciprocal) return close_root(sum);
  // We compute the error from the elements, so that the roundings in `sum` do not affect it.
  Real y = approximate_rsqrt(sum);
  Real error = 1;
  for (int i = 0; i < count; i++) error = fused(-element(i) * (y * y), element(i), error);
  return refined_rsqrt(y, error);
}

template <class Element> INLINE auto sum_of_squares(int count, Element element) {
  auto sum = count > 0 ? element(0) * element(0) : 0;
  for (int i = 1; i < count; i++) sum = fused(element(i), element(i), sum);
  return sum;
}

template <bool reciprocal, class Real> INLINE Real length(int count, const Real *elements) {
  auto plain = [&](int i) { return elements[i]; };
  Real sum = sum_of_squares(count, plain);
  if (RARELY(!is_within(sum, by_type<Real>(0x1p-90F, 0x1p-900), by_type<Real>(0x1p90F, 0x1p900)))) {
    // An infinite element wins over a NaN.
    for (int i = 0; i < count; i++)
      if (magnitude(elements[i]) == infinity<Real>) return reciprocal ? 0 : infinity<Real>;
    int shift = (sum < 1 ? 1 : -1) * (is_float<Real> ? 96 : 640);
    auto moderate = [&](int i) { return elements[i] * power_of_two<Real>(shift); };
    sum = sum_of_squares(count, moderate);
    if (sum == 0) return reciprocal ? infinity<Real> : 0;
    return length_from<reciprocal>(sum, count, moderate) *
           power_of_two<Real>(reciprocal ? shift : -shift);
  }
  return length_from<reciprocal>(sum, count, plain);
}

template <bool reciprocal, class Real, class... More> INLINE Real length_of(Real x, More... more) {
  const Real elements[] = {x, more...};
  return length<reciprocal>(1 + sizeof...(more), elements);
}

// minsize keeps the loops of norm and rnorm rolled until the caller's count is known. They can then
// be optimised away.
#define NORMS(r, reciprocal)                                                                       \
  EXPORT_BOTH(__attribute__((minsize)) Real, r##norm, (int count, const Real *all),                \
              length<reciprocal>(count, all))                                                      \
  EXPORT_BOTH(Real, r##hypot, (Real x, Real y), length_of<reciprocal>(x, y))                       \
  EXPORT_BOTH(Real, r##norm3d, (Real x, Real y, Real z), length_of<reciprocal>(x, y, z))           \
  EXPORT_BOTH(Real, r##norm4d, (Real x, Real y, Real z, Real w), length_of<reciprocal>(x, y, z, w))
NORMS(, false)
NORMS(r, true)
