// The float functions that round the double one's result.
#pragma once

#define UNARY(name)                                                                                \
  EXPORT float __nv_##name##f(float x) { return float(__nv_##name(x)); }
#define BINARY(name, First, Second)                                                                \
  EXPORT float __nv_##name##f(First x, Second y) { return float(__nv_##name(x, y)); }
#define TWO_RESULTS(name)                                                                          \
  EXPORT void __nv_##name##f(float x, float *first, float *second) {                               \
    double results[2];                                                                             \
    __nv_##name(x, &results[0], &results[1]);                                                      \
    *first = float(results[0]);                                                                    \
    *second = float(results[1]);                                                                   \
  }

// clang-format off
UNARY(sin) UNARY(cos) UNARY(tan) UNARY(sinpi) UNARY(cospi) UNARY(asin) UNARY(acos) UNARY(atan)
UNARY(sinh) UNARY(cosh) UNARY(tanh) UNARY(asinh) UNARY(acosh) UNARY(atanh)
UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p)
UNARY(logb) UNARY(cbrt) UNARY(rcbrt) UNARY(lgamma) UNARY(tgamma)
UNARY(erf) UNARY(erfc) UNARY(erfcx) UNARY(erfinv) UNARY(erfcinv) UNARY(normcdf) UNARY(normcdfinv)
UNARY(j0) UNARY(j1) UNARY(y0) UNARY(y1) UNARY(cyl_bessel_i0) UNARY(cyl_bessel_i1)
BINARY(atan2, float, float) BINARY(pow, float, float) BINARY(powi, float, int)
BINARY(fmod, float, float) BINARY(remainder, float, float)
BINARY(frexp, float, int *) BINARY(ldexp, float, int) BINARY(scalbn, float, int)
BINARY(jn, int, float) BINARY(yn, int, float)
TWO_RESULTS(sincos) TWO_RESULTS(sincospi)

EXPORT int __nv_ilogbf(float x) { return __nv_ilogb(x); }
// clang-format on
EXPORT i64 __nv_llroundf(float x) { return __nv_llround(x); }
EXPORT float __nv_frsqrt_rn(float x) { return float(__nv_rsqrt(x)); }

EXPORT float __nv_remquof(float x, float y, int *low_bits) {
  return float(__nv_remquo(x, y, low_bits));
}

EXPORT float __nv_modff(float x, float *whole) {
  *whole = __builtin_truncf(x);
  return __builtin_copysignf(__builtin_isinf(x) ? 0 : x - *whole, x);
}
