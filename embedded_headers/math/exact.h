// Functions whose results are exact: rounding, taking a number apart, and remainders.
#pragma once

EXPORT double __nv_round(double x) {
  return __builtin_trunc(x + with_sign(0x1.fffffffffffffp-2, x));
}
EXPORT float __nv_roundf(float x) {
  return __builtin_truncf(x + __builtin_copysignf(0x1.fffffep-2F, x));
}

EXPORT i64 __nv_llround(double x) {
  if (magnitude(x) < 0x1p63) return i64(__nv_round(x));
  return x > 0 ? __LONG_LONG_MAX__ : -__LONG_LONG_MAX__ - 1;
}

EXPORT double __nv_fdim(double x, double y) { return x <= y ? 0 : x - y; }
EXPORT float __nv_fdimf(float x, float y) { return x <= y ? 0 : x - y; }

EXPORT double __nv_modf(double x, double *whole) {
  *whole = __builtin_trunc(x);
  return with_sign(magnitude(x) == infinity ? 0 : x - *whole, x);
}

EXPORT double __nv_frexp(double x, int *exponent) {
  *exponent = 0;
  if (x == 0 || !is_finite(x)) return x;
  double fraction = with_sign(0.5 * mantissa(x, *exponent), x);
  ++*exponent;
  return fraction;
}

EXPORT double __nv_ldexp(double x, int n) {
  if (x == 0 || !is_finite(x)) return x;
  int exponent;
  double fraction = with_sign(mantissa(x, exponent), x);
  i64 total = i64(exponent) + n;
  return scaled(fraction, int(total > 2000 ? 2000 : total < -2000 ? -2000 : total));
}
EXPORT double __nv_scalbn(double x, int n) { return __nv_ldexp(x, n); }

EXPORT int __nv_ilogb(double x) {
  if (x == 0 || is_nan(x)) return -__INT_MAX__ - 1;
  int exponent = __INT_MAX__;
  if (is_finite(x)) mantissa(x, exponent);
  return exponent;
}

EXPORT double __nv_logb(double x) {
  if (x == 0) return -infinity;
  return is_finite(x) ? __nv_ilogb(x) : magnitude(x);
}

template <class Bits, class Real> INLINE Real next_after(Real x, Real y) {
  if (__builtin_isunordered(x, y)) return x + y;
  if (x == y) return y;
  Bits sign = Bits(1) << (8 * sizeof(Bits) - 1);
  Bits bits = x == 0 ? (__builtin_bit_cast(Bits, y) & sign) | 1
                     : __builtin_bit_cast(Bits, x) + ((x < y) == (x > 0) ? Bits(1) : ~Bits(0));
  return __builtin_bit_cast(Real, bits);
}
EXPORT double __nv_nextafter(double x, double y) { return next_after<u64>(x, y); }
EXPORT float __nv_nextafterf(float x, float y) { return next_after<unsigned>(x, y); }

// x modulo y, and the low bits of the quotient, for finite x of at least y and y above 0. Long
// division, 48 bits a step: a quotient estimated that short is at most one too large.
static double long_division(double x, double y, unsigned &quotient) {
  int x_exponent;
  int y_exponent;
  double rest = mantissa(x, x_exponent);
  double divisor = mantissa(y, y_exponent);
  int left = x_exponent - y_exponent;
  u64 digits = 0;
  do {
    int step = left < 48 ? left : 48;
    left -= step;
    rest *= power_of_two(step);
    double digit = __builtin_trunc(rest / divisor);
    rest = fused(-digit, divisor, rest);
    if (rest < 0) {
      rest += divisor;
      digit -= 1;
    }
    digits = (digits << step) + u64(digit);
  } while (left);
  quotient = unsigned(digits);
  return scaled(rest, y_exponent);
}

INLINE double modulo(double x, double y, unsigned &quotient) {
  quotient = 0;
  if (!is_finite(x) || y == 0 || is_nan(y)) return not_a_number;
  if (magnitude(x) < magnitude(y)) return magnitude(x);
  return long_division(magnitude(x), magnitude(y), quotient);
}

EXPORT double __nv_fmod(double x, double y) {
  unsigned quotient;
  return with_sign(modulo(x, y, quotient), x);
}

EXPORT double __nv_remquo(double x, double y, int *low_bits) {
  unsigned quotient;
  double rest = modulo(x, y, quotient);
  double other = magnitude(y) - rest;
  if (other < rest || (other == rest && (quotient & 1))) {
    rest = -other;
    quotient++;
  }
  *low_bits = (x < 0) == (y < 0) ? int(quotient & 7) : -int(quotient & 7);
  return __builtin_signbit(x) ? -rest : rest;
}

EXPORT double __nv_remainder(double x, double y) {
  int ignored;
  return __nv_remquo(x, y, &ignored);
}
