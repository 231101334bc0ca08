// The logarithms.
#pragma once

// x = mantissa 2^exponent, with a mantissa within a factor sqrt(2) of 1. If log(x) is infinite or
// NaN, `exponent` holds that value, so adding it to the result handles those cases.
template <class Real> struct factored {
  Real mantissa, exponent;
};

INLINE factored<float> factor(float x) {
  bool denormal = x < least_normal<float>;
  float normal = denormal ? x * 0x1p24F : x;
  float sum = approximate_log2(normal) + rounder<float>;
  return {with_exponent_added(normal, -int(top(sum))),
          sum - (denormal ? rounder<float> + 24 : rounder<float>)};
}

// The logarithm of an x that is 0, negative, infinite or NaN.
INLINE double special_log(double x) {
  return x == 0 ? -infinity<double> : x < 0 ? not_a_number<double> : x;
}

INLINE factored<double> factor(double x) {
  int shift = 0;
  if (RARELY(!is_normal_and_positive(x))) {
    x *= 0x1p54;
    if (!is_normal_and_positive(x)) return {1, special_log(x)};
    shift = 54;
  }
  int n = int(top(x) - top(sqrt_half.high)) >> exponent_shift<double>;
  return {with_exponent_added(x, -n), double(n - shift)};
}

// log(1 + f) = 2 atanh(s) = f - s (f - t P(t)), since 2 s = f - s f. The error of s then touches
// only the smaller term.
INLINE double atanh_argument(double f) {
  double y = approximate_reciprocal(f + 2);
  double error = fused(-(f + 2), y, 1);
  return fused(f * y, fused(error, error, error), f * y);
}
INLINE double log_correction(double f, double s) { return fused(s * s, log_tail(s * s), -f); }

INLINE float logarithm(float x) {
  auto [mantissa, exponent] = factor(x);
  float f = mantissa - 1;
  return fused(exponent, high<float>(ln2), fused(f * log_tail(f), f, f));
}
INLINE double logarithm(double x) {
  auto [mantissa, exponent] = factor(x);
  double f = mantissa - 1;
  double s = atanh_argument(f);
  return fused(exponent, ln2.high, fused(s, log_correction(f, s), f));
}
EXPORT_UNARY(log, logarithm(x))

// Returns log(1 + f) * log_e, which is log(1 + f) in another base.
INLINE float in_base(float f, constant log_e, float tail) {
  return fused(f, high<float>(log_e), f * fused(f, tail, low<float>(log_e)));
}
INLINE double in_base(double f, constant log_e) {
  double s = atanh_argument(f);
  return fused(f, log_e.high, fused(s * log_correction(f, s), log_e.high, f * log_e.low));
}

EXPORT float __nv_log2f(float x) {
  auto [mantissa, exponent] = factor(x);
  return exponent + in_base(mantissa - 1, log2_e, log2_tail(mantissa - 1));
}
EXPORT double __nv_log2(double x) {
  auto [mantissa, exponent] = factor(x);
  return exponent + in_base(mantissa - 1, log2_e);
}

EXPORT float __nv_log10f(float x) {
  auto [mantissa, exponent] = factor(x);
  // The second part of log10(2) makes the logarithm of a power of ten exact. Both parts are
  // positive, so that an infinite exponent gives no NaN.
  constexpr float first = float(int(log10_2.high * 0x1p24)) * 0x1p-24F;
  constexpr float second = float(log10_2.high - double(first));
  float rest = in_base(mantissa - 1, log10_e, log10_tail(mantissa - 1));
  return fused(exponent, first, fused(exponent, second, rest));
}
EXPORT double __nv_log10(double x) {
  auto [mantissa, exponent] = factor(x);
  return fused(exponent, log10_2.high, in_base(mantissa - 1, log10_e));
}

// Returns (1 + x) 2^-n - 1, which is exact if it lies between -1/4 and 1/2. We never form 2^-n
// directly, because it may be denormal.
GENERIC Real scaled_excess(Real x, int n) {
  return with_exponent_added(x, -n) + fused(with_exponent_added(Real(4), -n), 0.25, -1);
}

// log(1 + x), or with `doubled` log(2 + 2 x).
INLINE float log_of_one_plus(float x, bool doubled = false) {
  constexpr float centered = high<float>(sqrt_half) / 0.75F;
  float sum = approximate_log2(fused(x, centered, centered)) + rounder<float>;
  float f = scaled_excess(x, int(top(sum) & 0x1ff));
  float n = sum - (doubled ? rounder<float> - 1 : rounder<float>);
  return fused(n, high<float>(ln2), fused(f * log1p_tail(f), f, f));
}
INLINE double log_of_one_plus(double x, bool doubled = false) {
  double sum = 1 + x;
  if (RARELY(!is_normal_and_positive(sum))) return special_log(sum);
  int n = int(top(sum) - top(0.75)) >> exponent_shift<double>;
  double f = scaled_excess(x, n);
  double s = atanh_argument(f);
  return fused(double(n + doubled), ln2.high, fused(s, fused(s * s, log1p_tail(s * s), -f), f));
}
EXPORT_UNARY(log1p, with_sign(log_of_one_plus(x), x))

// log2(x) with about 7 more bits than a float has, or 10 more than a double, for callers that
// multiply it by a large number. It is NaN unless x is finite and above 0.
GENERIC pair<Real> wide_log2(Real x) {
  auto [mantissa, exponent] = factor(x);
  Real f = mantissa - 1;
  Real inverse = quick_reciprocal(mantissa + 1);
  Real s = f * inverse;
  Real s_low = fused(-s, f, fused(s, -2, f)) * inverse;
  Real t = s * s;
  constexpr Real k = 2 * high<Real>(log2_e);
  constexpr Real k_low = 2 * low<Real>(log2_e);
  if constexpr (is_float<Real>) {
    Real tail = fused(t, wide_log_tail(t), k_low);
    Real head = fused(s, k, exponent);
    Real rest = fused(s_low, fused(tail, 3, k), fused(s, k, exponent - head));
    Real sum = fused(s, tail, head);
    return {sum, fused(s, tail, head - sum) + rest};
  } else {
    Real cube = s * t;
    Real cube_low = fused(s, fused(s, s, -t), fused(s, t, -cube));
    Real series = fused(cube, one_third.high, s);
    Real rest = fused(s_low, fused(t, t, t), s_low) + fused(cube, one_third.high, s - series);
    rest = fused(cube, fused(t, wide_log_tail(t), one_third.low),
                 fused(cube_low, one_third.high, rest));
    Real head = fused(series, k, exponent);
    rest = fused(rest, k, fused(series, k_low, fused(series, k, exponent - head)));
    Real sum = head + rest;
    return {sum, rest + (head - sum)};
  }
}
