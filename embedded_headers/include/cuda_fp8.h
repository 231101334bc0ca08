// Eight-bit floating point: storage types and conversions.
#pragma once
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include <cuda_bf16.h>

#include <cudajit/small_floats.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// E4M3 has no infinity, and one NaN for each sign.
__CUDAJIT_INLINE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double __x, __nv_saturation_t __saturate,
                                                           __nv_fp8_interpretation_t __kind) {
  bool __e4m3 = __kind == __NV_E4M3;
  int __largest = __e4m3 ? 0x7e : 0x7b;
  if (isnan(__x))
    return (__e4m3 ? 0x7f : 0x7e | (__double2hiint(__x) >> 18 & 1)) | (signbit(__x) ? 0x80 : 0);
  int __code = __cudajit_small_code(__x, __e4m3 ? 3 : 2, __e4m3 ? -6 : -14, cudaRoundNearest);
  if (__code > __largest) __code = __largest + (__saturate == __NV_NOSAT);
  return __code | (signbit(__x) ? 0x80 : 0);
}

__CUDAJIT_INLINE __nv_fp8x2_storage_t __nv_cvt_double2_to_fp8x2(double2 __x,
                                                                __nv_saturation_t __saturate,
                                                                __nv_fp8_interpretation_t __kind) {
  return __nv_cvt_double_to_fp8(__x.x, __saturate, __kind) |
         __nv_cvt_double_to_fp8(__x.y, __saturate, __kind) << 8;
}

__CUDAJIT_INLINE __nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2(float2 __x,
                                                               __nv_saturation_t __saturate,
                                                               __nv_fp8_interpretation_t __kind) {
#if __CUDAJIT_ARCH >= 890 && !defined(__CUDAJIT_HOST_SIDE)
  unsigned short __pair;
  if (__saturate == __NV_SATFINITE) {
    if (__kind == __NV_E4M3)
      __asm__("cvt.rn.satfinite.e4m3x2.f32 %0, %2, %1;" : "=h"(__pair) : "f"(__x.x), "f"(__x.y));
    else __asm__("cvt.rn.satfinite.e5m2x2.f32 %0, %2, %1;" : "=h"(__pair) : "f"(__x.x), "f"(__x.y));
    return __pair;
  }
#endif
  // Like the instruction, this gives the same code for every NaN.
  unsigned __low = isnan(__x.x) ? 0x7f : __nv_cvt_double_to_fp8(__x.x, __saturate, __kind);
  unsigned __high = isnan(__x.y) ? 0x7f : __nv_cvt_double_to_fp8(__x.y, __saturate, __kind);
  return __low | __high << 8;
}

// E5M2 is the top byte of a half. The magnitude of an E4M3, placed one bit lower, reads as 2^-8 of
// its value.
__CUDAJIT_INLINE __half_raw __nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t __x,
                                                    __nv_fp8_interpretation_t __kind) {
  if ((__x & 0x7f) > (__kind == __NV_E4M3 ? 0x7e : 0x7c)) return __ushort_as_half(0x7fff);
  if (__kind == __NV_E5M2) return __ushort_as_half(__x << 8);
  return __hmul_rn(__ushort_as_half((__x & 0x80) << 8 | (__x & 0x7f) << 7), __float2half(256));
}

__CUDAJIT_INLINE __half2_raw __nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t __x,
                                                        __nv_fp8_interpretation_t __kind) {
  return __half2(__nv_cvt_fp8_to_halfraw(__x & 0xff, __kind),
                 __nv_cvt_fp8_to_halfraw(__x >> 8, __kind));
}

__CUDAJIT_FROM_NARROW(fp8, (__nv_saturation_t __saturate, __nv_fp8_interpretation_t __kind),
                      (__saturate, __kind))

#define __CUDAJIT_FP8(format, kind)                                                                \
  __CUDAJIT_SMALL_FLOATS(fp8, format, fp8, (__NV_SATFINITE, kind),                                 \
                         __nv_cvt_fp8_to_halfraw(__x, kind),                                       \
                         __nv_cvt_fp8x2_to_halfraw2(__x, kind))
__CUDAJIT_FP8(e4m3, __NV_E4M3)
__CUDAJIT_FP8(e5m2, __NV_E5M2)
#undef __CUDAJIT_FP8

#include <cudajit/e8m0.h>
#include <cudajit/ue5m3.h>
