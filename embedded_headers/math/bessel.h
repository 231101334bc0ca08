// Bessel functions. Below 8 (16 for I) they are power series summed in pairs of doubles, which
// absorb the cancellation; above, asymptotic forms.
#pragma once

// With terms (sign x^2 / 4)^k / (k! (k + order)!), for order 0 or 1.
struct series_sums {
  pair plain;
  pair harmonic; // each term times H(k) + H(k + order), where H(k) = 1 + ... + 1/k
};

static series_sums power_series(int order, double x, double sign, bool with_harmonic) {
  pair ratio = exact_product(0.25 * sign * x, x);
  pair term = {1, 0};
  pair weight = {double(order), 0};
  series_sums sums = {term, weight};
#pragma nounroll
  for (double k = 1; magnitude(term.high) > 0x1p-110; k++) {
    pair divisor = {k * (k + order), 0};
    term = term * ratio / divisor;
    sums.plain = sums.plain + term;
    if (!with_harmonic) continue;
    weight = weight + pair{2 * k + order, 0} / divisor;
    sums.harmonic = sums.harmonic + term * weight;
  }
  return sums;
}

// J of order 0 or 1, or Y if `second_kind`, for x of at least 8.
static double hankel_form(int order, double x, bool second_kind) {
  if (x == infinity) return 0;
  double t = 64 / x / x;
  double p = order ? hankel_p1(t) : hankel_p0(t);
  double q = (order ? hankel_q1(t) : hankel_q0(t)) / x;
  // The phase is x - pi/4, and a quarter turn less for each of the order and the second kind.
  angle a = reduce(x);
  a.quarters -= order + second_kind;
  pair s = sine(a);
  pair c = cosine(a);
  return ((s + c) * p - (s - c) * q).high * (0.5 / half_sqrt_pi.high) / root(x);
}

INLINE double first_kind(int order, double x) {
  double a = magnitude(x);
  double value = a < 8 ? (power_series(order, a, -1, false).plain * (order ? 0.5 * a : 1)).high
                       : hankel_form(order, a, false);
  return order && __builtin_signbit(x) ? -value : value;
}

INLINE double second_kind(int order, double x) {
  if (!(x > 0)) return x == 0 ? -infinity : not_a_number;
  if (x >= 8) return hankel_form(order, x, true);
  if (order && x < 0x1p-60) return -two_over_pi.high / x;
  series_sums sums = power_series(order, x, -1, true);
  pair value = (wide_log(x) + euler_minus_ln2) * sums.plain - sums.harmonic * 0.5;
  if (order) value = value * (0.5 * x) - pair{1, 0} / pair{x, 0};
  return (value * two_over_pi).high;
}

EXPORT double __nv_j0(double x) { return first_kind(0, x); }
EXPORT double __nv_j1(double x) { return first_kind(1, x); }
EXPORT double __nv_y0(double x) { return second_kind(0, x); }
EXPORT double __nv_y1(double x) { return second_kind(1, x); }

// From orders 0 and 1 up to order n. It is stable for Y, and for J while the order is below x.
INLINE double recur_upward(int n, double x, double before, double last) {
  for (int k = 1; k < n && is_finite(last); k++) {
    double next = fused(2.0 * k / x, last, -before);
    before = last;
    last = next;
  }
  return last;
}

// Miller's method: the ratios J(k) / J(k - 1) come out right when run down from far above n.
static double recur_downward(int n, double x) {
  if (x < 0x1p-600) return 0;
  double ratio = 0;
  double product = 1;
  double second_ratio = 0;
  for (i64 k = i64(n) + 20 + i64(root(40.0 * n)); k >= 1; k--) {
    second_ratio = ratio;
    ratio = x / fused(-x, ratio, 2.0 * double(k));
    if (k <= n && k > 2) product *= ratio;
  }
  // Anchor on whichever of J0 and J1 is further from a zero.
  double anchor = magnitude(ratio) < 1 ? __nv_j0(x) * ratio : __nv_j1(x);
  return anchor * second_ratio * product;
}

EXPORT double __nv_jn(int n, double x) {
  if (n < 0 || is_nan(x)) return not_a_number;
  if (n < 2) return first_kind(n, x);
  double a = magnitude(x);
  double value = a > n ? recur_upward(n, a, __nv_j0(a), __nv_j1(a)) : recur_downward(n, a);
  return (n & 1) && __builtin_signbit(x) ? -value : value;
}

EXPORT double __nv_yn(int n, double x) {
  if (n < 0) return not_a_number;
  return n ? recur_upward(n, x, __nv_y0(x), __nv_y1(x)) : __nv_y0(x);
}

INLINE double modified(int order, double x) {
  if (x < 16) return (power_series(order, x, 1, false).plain * (order ? 0.5 * x : 1)).high;
  if (!(x < 720)) return x * infinity;
  return times_exp((order ? bessel_i1_far(16 / x) : bessel_i0_far(16 / x)) / root(x), {x, 0});
}

EXPORT double __nv_cyl_bessel_i0(double x) { return modified(0, magnitude(x)); }
EXPORT double __nv_cyl_bessel_i1(double x) { return with_sign(modified(1, magnitude(x)), x); }
