// The body of cuda_fp16.h. It has the same interface as bfloat16.h under other names; see narrow.h.
#ifndef __CUDAJIT_HALF_H
#define __CUDAJIT_HALF_H
#pragma clang system_header
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#define __CUDAJIT_ONE __half
#define __CUDAJIT_TWO __half2
#define __CUDAJIT_RAW __half_raw
#define __CUDAJIT_RAW2 __half2_raw
#define __CUDAJIT_NATIVE _Float16
#define __CUDAJIT_NAME(before, after) before##half##after
#define __CUDAJIT_NAME2(before, between, after) before##half##between##half##after
#define __CUDAJIT_JOIN_HALVES __halves2half2
#if defined(__CUDA_NO_HALF_CONVERSIONS__)
#define __CUDAJIT_NO_CONVERSIONS
#endif
#if defined(__CUDA_NO_HALF_OPERATORS__)
#define __CUDAJIT_NO_OPERATORS
#endif
#if defined(__CUDA_NO_HALF2_OPERATORS__)
#define __CUDAJIT_NO_PAIR_OPERATORS
#endif

#ifdef __CUDAJIT_HOST_SIDE
// If the nearest half lies on the wrong side, this takes its neighbour.
#define __CUDAJIT_ROUND(mode, ptx)                                                                 \
  __CUDAJIT_INLINE unsigned short __cudajit_half_##mode(float __x) {                               \
    float __near = (_Float16)__x;                                                                  \
    bool __away = ptx[1] == (__x < 0 ? 'm' : 'p');                                                 \
    int __step = __near == __x || (__builtin_fabsf(__near) > __builtin_fabsf(__x)) == __away ? 0   \
                 : __away                                                                    ? 1   \
                                                                                             : -1; \
    return __x != __x ? 0x7fff : __builtin_bit_cast(unsigned short, (_Float16)__x) + __step;       \
  }
#else
#define __CUDAJIT_ROUND(mode, ptx)                                                                 \
  __CUDAJIT_INLINE unsigned short __cudajit_half_##mode(float __x) {                               \
    unsigned short __bits;                                                                         \
    __asm__("cvt." ptx ".f16.f32 %0, %1;" : "=h"(__bits) : "f"(__x));                              \
    return __bits;                                                                                 \
  }
#endif
__CUDAJIT_ROUND(rz, "rz")
__CUDAJIT_ROUND(rd, "rm")
__CUDAJIT_ROUND(ru, "rp")
#undef __CUDAJIT_ROUND

// The functions of half and bfloat16 compute in floats, but --ftz and --use_fast_math must not
// change their results. So they use inline PTX and the __nv_precise_ functions, which ignore those
// options.
#define __CUDAJIT_UNARY(name, rounding)                                                            \
  __CUDAJIT_INLINE float __cudajit_##name(float __x) {                                             \
    __asm__(#name "." rounding ".f32 %0, %1;" : "=f"(__x) : "f"(__x));                             \
    return __x;                                                                                    \
  }
__CUDAJIT_UNARY(sqrt, "rn")
__CUDAJIT_UNARY(rcp, "rn")
__CUDAJIT_UNARY(rsqrt, "approx")
__CUDAJIT_UNARY(ex2, "approx")
__CUDAJIT_UNARY(lg2, "approx")
#undef __CUDAJIT_UNARY
__CUDAJIT_INLINE float __cudajit_div_bfloat16(float __x, float __y) {
#ifdef __CUDAJIT_HOST_SIDE
  return __x / __y;
#else
  __asm__("div.rn.f32 %0, %1, %2;" : "=f"(__x) : "f"(__x), "f"(__y));
  return __x;
#endif
}
// Halves need no exact division, whose slow path even a dividend of 0 takes. A quotient that lies
// midway between two halves has few digits, so one correction makes it exact. Any other is much
// farther from such a point than the error that remains.
__CUDAJIT_INLINE float __cudajit_div_half(float __x, float __y) {
#ifdef __CUDAJIT_HOST_SIDE
  return __x / __y;
#else
  float __inverse;
  __asm__("rcp.approx.ftz.f32 %0, %1;" : "=f"(__inverse) : "f"(__y));
  float __guess = __x * __inverse, __rest = __builtin_fmaf(-__y, __guess, __x);
  // The remainder is 0 or NaN if the guess is already right, even in the sign of a zero.
  return __builtin_fabsf(__rest) > 0 ? __builtin_fmaf(__rest, __inverse, __guess) : __guess;
#endif
}
extern "C" float __nv_precise_sinf(float), __nv_precise_cosf(float), __nv_precise_tanhf(float);

#include <cudajit/narrow.h>

typedef __half __nv_half;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
typedef __half nv_half;
typedef __half2 nv_half2;
#ifndef CUDA_NO_HALF
typedef __half half;
typedef __half2 half2;
#endif

#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#endif
