// In a whole program, the standard math functions are the system's, and the compiler redirects a
// kernel's calls of them to our library. This file adds the functions that only CUDA has. They work
// on the host too, where the compiler links the library that the CPU device uses.
//
// prelude/clang_headers.h includes this file in place of Clang's.
#pragma once

namespace __cudajit_math {
#include <__clang_cuda_math.h>
#undef scalbln
#undef scalblnf
#undef fdividef
#include <prelude/math_overloads.h>
} // namespace __cudajit_math

#define __CUDAJIT_USE(name)                                                                        \
  using __cudajit_math::name;                                                                      \
  using __cudajit_math::name##f;
#define __CUDAJIT_USE_4(a, b, c, d)                                                                \
  __CUDAJIT_USE(a) __CUDAJIT_USE(b) __CUDAJIT_USE(c) __CUDAJIT_USE(d)
__CUDAJIT_USE_4(sinpi, cospi, sincospi, rsqrt)
__CUDAJIT_USE_4(rcbrt, rhypot, erfinv, erfcinv)
__CUDAJIT_USE_4(erfcx, normcdf, normcdfinv, fdivide)
__CUDAJIT_USE_4(norm, norm3d, norm4d, powi)
__CUDAJIT_USE_4(rnorm, rnorm3d, rnorm4d, cyl_bessel_i0)
__CUDAJIT_USE(cyl_bessel_i1)
#undef __CUDAJIT_USE
#undef __CUDAJIT_USE_4
using __cudajit_math::__tanhf;
using __cudajit_math::llmax;
using __cudajit_math::llmin;
using __cudajit_math::max;
using __cudajit_math::min;
using __cudajit_math::ullmax;
using __cudajit_math::ullmin;
using __cudajit_math::umax;
using __cudajit_math::umin;

// C++ has no overloads for these extensions of the C library.
__CUDAJIT_INLINE float exp10(float __x) { return exp10f(__x); }
__CUDAJIT_INLINE float j0(float __x) { return j0f(__x); }
__CUDAJIT_INLINE float j1(float __x) { return j1f(__x); }
__CUDAJIT_INLINE float y0(float __x) { return y0f(__x); }
__CUDAJIT_INLINE float y1(float __x) { return y1f(__x); }
__CUDAJIT_INLINE float jn(int __n, float __x) { return jnf(__n, __x); }
__CUDAJIT_INLINE float yn(int __n, float __x) { return ynf(__n, __x); }
__CUDAJIT_INLINE void sincos(float __x, float *__sine, float *__cosine) {
  sincosf(__x, __sine, __cosine);
}

#ifdef __CUDAJIT_DEVICE_SIDE
// These powers with a small constant exponent need no logarithm. Their types are those of C++.
#define __CUDAJIT_POWER(name, Result, Base, Exponent)                                              \
  __CUDAJIT_INLINE Result name(Base __x, Exponent __y) __attribute__((                             \
      enable_if(__y == 2 || __y == 3 || __y == 4 || __y * 2 == 1, "it is small"))) {               \
    return __cudajit_math::__cudajit_simple_power((Result)__x, (int)(__y * 2));                    \
  }
__CUDAJIT_POWER(powf, float, float, float)
__CUDAJIT_POWER(pow, double, double, double)
namespace std {
using ::pow;
using ::powf;
__CUDAJIT_POWER(pow, float, float, float)
__CUDAJIT_POWER(pow, double, float, int)
__CUDAJIT_POWER(pow, double, float, double)
__CUDAJIT_POWER(pow, double, double, int)
} // namespace std
using std::pow;
#undef __CUDAJIT_POWER
#endif
