// Complex numbers for C.
#pragma once

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

// Quotients and magnitudes are scaled, so that they overflow only when the result does.
#define __CUDAJIT_COMPLEX(Complex, Real, f)                                                        \
  __CUDAJIT_INLINE Complex make_##Complex(Real __re, Real __im) {                                  \
    return make_##Real##2(__re, __im);                                                             \
  }                                                                                                \
  __CUDAJIT_INLINE Real cuCreal##f(Complex __z) { return __z.x; }                                  \
  __CUDAJIT_INLINE Real cuCimag##f(Complex __z) { return __z.y; }                                  \
  __CUDAJIT_INLINE Complex cuConj##f(Complex __z) { return make_##Complex(__z.x, -__z.y); }        \
  __CUDAJIT_INLINE Complex cuCadd##f(Complex __a, Complex __b) {                                   \
    return make_##Complex(__a.x + __b.x, __a.y + __b.y);                                           \
  }                                                                                                \
  __CUDAJIT_INLINE Complex cuCsub##f(Complex __a, Complex __b) {                                   \
    return make_##Complex(__a.x - __b.x, __a.y - __b.y);                                           \
  }                                                                                                \
  __CUDAJIT_INLINE Complex cuCmul##f(Complex __a, Complex __b) {                                   \
    return make_##Complex(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);           \
  }                                                                                                \
  __CUDAJIT_INLINE Complex cuCfma##f(Complex __a, Complex __b, Complex __c) {                      \
    return make_##Complex(__a.x * __b.x + __c.x - __a.y * __b.y,                                   \
                          __a.x * __b.y + __c.y + __a.y * __b.x);                                  \
  }                                                                                                \
  __CUDAJIT_INLINE Complex cuCdiv##f(Complex __a, Complex __b) {                                   \
    Real __scale = 1 / (fabs(__b.x) + fabs(__b.y));                                                \
    __a = make_##Complex(__a.x * __scale, __a.y * __scale);                                        \
    __b = make_##Complex(__b.x * __scale, __b.y * __scale);                                        \
    Complex __product = cuCmul##f(__a, cuConj##f(__b));                                            \
    Real __inverse = 1 / (__b.x * __b.x + __b.y * __b.y);                                          \
    return make_##Complex(__product.x * __inverse, __product.y * __inverse);                       \
  }                                                                                                \
  __CUDAJIT_INLINE Real cuCabs##f(Complex __z) { return hypot(__z.x, __z.y); }
__CUDAJIT_COMPLEX(cuFloatComplex, float, f)
__CUDAJIT_COMPLEX(cuDoubleComplex, double, )
#undef __CUDAJIT_COMPLEX

__CUDAJIT_INLINE cuComplex make_cuComplex(float __re, float __im) {
  return make_float2(__re, __im);
}
__CUDAJIT_INLINE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __z) {
  return make_double2(__z.x, __z.y);
}
__CUDAJIT_INLINE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __z) {
  return make_float2(__z.x, __z.y);
}
