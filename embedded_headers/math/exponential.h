// Exponentials, logarithms and powers.
#pragma once

// exp(r) - 1 for |r| up to ln(2) / 2.
INLINE pair small_expm1(pair r) {
  return ordered_sum(r.high, fused(r.high * r.high, exp_tail(r.high), fused(r.low, r.high, r.low)));
}

// The rest of x after taking out n ln(2).
INLINE pair reduce_by_ln2(pair x, double &n) {
  n = nearest(x.high * log2_e.high);
  return exact_sum(fused(n, -ln2.high, x.high), fused(n, -ln2.low, x.low));
}

// factor exp(x), for a factor between 2^-200 and 2^200 in size.
INLINE double times_exp(double factor, pair x) {
  if (!(magnitude(x.high) < 1000)) return factor * (x.high < 0 ? 0 : x.high * infinity);
  double n;
  pair e = small_expm1(reduce_by_ln2(x, n));
  return scaled(fused(factor, e.high, factor * e.low) + factor, int(n));
}

// exp(x log_base)
INLINE double exp_in_base(double x, pair log_base) {
  return times_exp(1, magnitude(x) < 2000 ? log_base * x : pair{x, 0});
}

EXPORT double __nv_exp(double x) { return times_exp(1, {x, 0}); }
EXPORT double __nv_exp2(double x) { return exp_in_base(x, ln2); }
EXPORT double __nv_exp10(double x) { return exp_in_base(x, ln10); }

// For x from -40 to 40.
INLINE pair wide_expm1(double x) {
  double n;
  pair e = small_expm1(reduce_by_ln2({x, 0}, n));
  double scale = power_of_two(int(n));
  return exact_sum(scale, -1) + pair{scale * e.high, scale * e.low};
}

EXPORT double __nv_expm1(double x) {
  if (x == 0) return x;
  return magnitude(x) < 40 ? wide_expm1(x).high : __nv_exp(x) - 1;
}

// log(m) to about 68 bits, where x = m 2^exponent and m is within a factor sqrt(2) of 1.
INLINE pair log_mantissa(double x, double &exponent) {
  int whole;
  double m = mantissa(x, whole);
  bool large = m > 2 * sqrt_half.high;
  exponent = whole + large;
  if (large) m *= 0.5;
  pair s = pair{m - 1, 0} / exact_sum(m, 1);
  pair square = s * s;
  pair series = two_thirds + square.high * log_tail(square.high);
  return pair{2 * s.high, 2 * s.low} + square * s * series;
}

// For finite x above 0.
static pair wide_log(double x) {
  double exponent;
  pair fraction = log_mantissa(x, exponent);
  return ln2 * exponent + fraction;
}
INLINE pair wide_log(pair x) { return wide_log(x.high) + x.low / x.high; }

INLINE bool has_log(double x) { return x > 0 && x < infinity; }
INLINE double special_log(double x) { return x == 0 ? -infinity : x < 0 ? not_a_number : x; }

EXPORT double __nv_log(double x) { return has_log(x) ? wide_log(x).high : special_log(x); }
EXPORT double __nv_log10(double x) {
  return has_log(x) ? (wide_log(x) * log10_e).high : special_log(x);
}
EXPORT double __nv_log2(double x) {
  return has_log(x) ? (wide_log(x) * log2_e).high : special_log(x);
}
EXPORT double __nv_log1p(double x) {
  if (magnitude(x) < 0x1p-54) return x;
  return has_log(1 + x) ? wide_log(exact_sum(1, x)).high : special_log(1 + x);
}

EXPORT double __nv_pow(double x, double y) {
  double size = magnitude(x);
  if (y == 0 || x == 1) return 1;
  if (is_nan(x) || is_nan(y)) return x + y;
  if (x < 0 && size < infinity && nearest(y) != y) return not_a_number;
  double sign = is_odd_integer(y) ? with_sign(1, x) : 1;
  if (size == 1) return sign;
  if (!has_log(size) || magnitude(y) > 0x1p70)
    return (size > 1) == (y > 0) ? sign * infinity : sign * 0;
  return times_exp(sign, wide_log(size) * y);
}

EXPORT double __nv_powi(double x, int n) { return __nv_pow(x, n); }
