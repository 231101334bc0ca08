// The gamma function and its logarithm.
#pragma once

// log gamma(x) to about 2^-60, for x from 2^-60 to 2^1000: Stirling's series, after stepping up
// to 8.
static pair wide_lgamma(double x) {
  pair y = {x, 0};
  pair stepped_over = {1, 0};
  for (; y.high < 8; y = y + 1) stepped_over = stepped_over * y;
  double inverse = 1 / y.high;
  return (y + -0.5) * wide_log(y) - y + half_log_two_pi +
         inverse * stirling_tail(inverse * inverse) - wide_log(stepped_over);
}

// log |gamma(x)|, for x that is not 0 or a negative integer, by reflection where it is negative.
INLINE pair signed_lgamma(double x, double &sign) {
  pair value = wide_lgamma(magnitude(x));
  sign = 1;
  if (x > 0) return value;
  pair s = sine(reduce_half_turns(x));
  sign = with_sign(1, s.high);
  return log_pi - wide_log(s * (-x * sign)) - value;
}

EXPORT double __nv_lgamma(double x) {
  if (is_nan(x)) return x;
  if (x == infinity || (x <= 0 && nearest(x) == x)) return infinity;
  if (magnitude(x) < 0x1p-60) return -wide_log(magnitude(x)).high;
  if (x > 0x1p100) return x * (wide_log(x) + -1).high;
  if (magnitude(x - 1) <= 0.25) return (x - 1) * lgamma_near_1(x - 1) + 0.0;
  if (magnitude(x - 2) <= 0.25) return (x - 2) * lgamma_near_2(x - 2);
  double sign;
  return signed_lgamma(x, sign).high;
}

EXPORT double __nv_tgamma(double x) {
  if (magnitude(x) < 0x1p-60) return 1 / x;
  if (is_nan(x) || (x < 0 && nearest(x) == x)) return not_a_number;
  if (x > 172) return infinity;
  double sign;
  pair logarithm = signed_lgamma(x, sign);
  return times_exp(sign, logarithm);
}
