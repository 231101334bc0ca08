// What <math.h> has beyond the prelude.
#pragma once

#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()
#ifndef INFINITY
#define INFINITY (__builtin_inff())
#endif
#ifndef NAN
#define NAN (__builtin_nanf(""))
#endif
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#define FP_ILOGB0 (-__INT_MAX__ - 1)
#define FP_ILOGBNAN FP_ILOGB0

#ifndef M_PI
#define M_PI 3.14159265358979323846
#endif
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440

typedef float float_t;
typedef double double_t;

#define __CUDAJIT_COMPARISON(name, type)                                                           \
  __CUDAJIT_INLINE bool name(type __x, type __y) { return __builtin_##name(__x, __y); }
#define __CUDAJIT_CLASSES(type)                                                                    \
  __CUDAJIT_INLINE int fpclassify(type __x) {                                                      \
    return __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, __x);       \
  }                                                                                                \
  __CUDAJIT_INLINE bool isnormal(type __x) { return __builtin_isnormal(__x); }                     \
  __CUDAJIT_COMPARISON(isgreater, type)                                                            \
  __CUDAJIT_COMPARISON(isgreaterequal, type)                                                       \
  __CUDAJIT_COMPARISON(isless, type)                                                               \
  __CUDAJIT_COMPARISON(islessequal, type)                                                          \
  __CUDAJIT_COMPARISON(islessgreater, type)                                                        \
  __CUDAJIT_COMPARISON(isunordered, type)
__CUDAJIT_CLASSES(float)
__CUDAJIT_CLASSES(double)
#undef __CUDAJIT_COMPARISON
#undef __CUDAJIT_CLASSES
