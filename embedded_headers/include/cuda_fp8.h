// Eight-bit floating point: storage types and conversions.
#pragma once
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

#include <cuda_bf16.h>

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// E4M3 has no infinity, and one NaN for each sign.
__CUDAJIT_INLINE __nv_fp8_storage_t __nv_cvt_double_to_fp8(double __x, __nv_saturation_t __saturate,
                                                           __nv_fp8_interpretation_t __kind) {
  bool __e4m3 = __kind == __NV_E4M3;
  int __digits = __e4m3 ? 3 : 2;
  int __least = __e4m3 ? -6 : -14;
  int __largest = __e4m3 ? 0x7e : 0x7b;
  if (isnan(__x))
    return (__e4m3 ? 0x7f : 0x7e | (__double2hiint(__x) >> 18 & 1)) | (signbit(__x) ? 0x80 : 0);
  double __size = fmin(fabs(__x), 0x1p17);
  int __exponent = max((__double2hiint(__size) >> 20) - 1023, __least);
  // The first term is the significand. Its leading one carries into the exponent field.
  int __code = __double2int_rn(__size * __hiloint2double((1023 + __digits - __exponent) << 20, 0)) +
               ((__exponent - __least) << __digits);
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
#if __CUDA_ARCH__ >= 890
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

#define __CUDAJIT_TO_FP8(Result, name, Source, ...)                                                \
  __CUDAJIT_INLINE Result __nv_cvt_##name(Source __x, __nv_saturation_t __saturate,                \
                                          __nv_fp8_interpretation_t __kind) {                      \
    return (Result)__nv_cvt_float2_to_fp8x2(__VA_ARGS__, __saturate, __kind);                      \
  }
__CUDAJIT_TO_FP8(__nv_fp8_storage_t, float_to_fp8, float, make_float2(__x, 0))
__CUDAJIT_TO_FP8(__nv_fp8_storage_t, halfraw_to_fp8, __half_raw, make_float2(__half2float(__x), 0))
__CUDAJIT_TO_FP8(__nv_fp8_storage_t, bfloat16raw_to_fp8, __nv_bfloat16_raw,
                 make_float2(__bfloat162float(__x), 0))
__CUDAJIT_TO_FP8(__nv_fp8x2_storage_t, halfraw2_to_fp8x2, __half2_raw, __half22float2(__x))
__CUDAJIT_TO_FP8(__nv_fp8x2_storage_t, bfloat16raw2_to_fp8x2, __nv_bfloat162_raw,
                 __bfloat1622float2(__x))
#undef __CUDAJIT_TO_FP8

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

#define __CUDAJIT_FP8_INTEGER(Self, type, name)                                                    \
  explicit Self(type __value) : __x(Self((float)__value).__x) {}                                   \
  explicit operator type() const { return __half2##name##_rz(__half(*this)); }

#define __CUDAJIT_FP8(format, kind)                                                                \
  struct __nv_fp8_##format {                                                                       \
    __nv_fp8_storage_t __x;                                                                        \
    __nv_fp8_##format() = default;                                                                 \
    explicit __nv_fp8_##format(double __value)                                                     \
        : __x(__nv_cvt_double_to_fp8(__value, __NV_SATFINITE, kind)) {}                            \
    explicit __nv_fp8_##format(float __value)                                                      \
        : __x(__nv_cvt_float_to_fp8(__value, __NV_SATFINITE, kind)) {}                             \
    explicit __nv_fp8_##format(__half __value)                                                     \
        : __x(__nv_cvt_halfraw_to_fp8(__value, __NV_SATFINITE, kind)) {}                           \
    explicit __nv_fp8_##format(__nv_bfloat16 __value)                                              \
        : __x(__nv_cvt_bfloat16raw_to_fp8(__value, __NV_SATFINITE, kind)) {}                       \
    explicit operator __half() const { return __nv_cvt_fp8_to_halfraw(__x, kind); }                \
    explicit operator float() const { return __half2float(__half(*this)); }                        \
    explicit operator double() const { return float(*this); }                                      \
    explicit operator __nv_bfloat16() const { return __float2bfloat16(float(*this)); }             \
    explicit operator bool() const { return __x & 0x7f; }                                          \
    explicit operator char() const { return __half2char_rz(__half(*this)); }                       \
    explicit operator signed char() const { return __half2char_rz(__half(*this)); }                \
    explicit operator unsigned char() const { return __half2uchar_rz(__half(*this)); }             \
    __CUDAJIT_FP8_INTEGER(__nv_fp8_##format, short, short)                                         \
    __CUDAJIT_FP8_INTEGER(__nv_fp8_##format, unsigned short, ushort)                               \
    __CUDAJIT_FP8_INTEGER(__nv_fp8_##format, int, int)                                             \
    __CUDAJIT_FP8_INTEGER(__nv_fp8_##format, unsigned, uint)                                       \
    __CUDAJIT_FP8_INTEGER(__nv_fp8_##format, long, ll)                                             \
    __CUDAJIT_FP8_INTEGER(__nv_fp8_##format, unsigned long, ull)                                   \
    __CUDAJIT_FP8_INTEGER(__nv_fp8_##format, long long, ll)                                        \
    __CUDAJIT_FP8_INTEGER(__nv_fp8_##format, unsigned long long, ull)                              \
  };                                                                                               \
  struct __nv_fp8x2_##format {                                                                     \
    __nv_fp8x2_storage_t __x;                                                                      \
    __nv_fp8x2_##format() = default;                                                               \
    explicit __nv_fp8x2_##format(double2 __value)                                                  \
        : __x(__nv_cvt_double2_to_fp8x2(__value, __NV_SATFINITE, kind)) {}                         \
    explicit __nv_fp8x2_##format(float2 __value)                                                   \
        : __x(__nv_cvt_float2_to_fp8x2(__value, __NV_SATFINITE, kind)) {}                          \
    explicit __nv_fp8x2_##format(__half2 __value)                                                  \
        : __x(__nv_cvt_halfraw2_to_fp8x2(__value, __NV_SATFINITE, kind)) {}                        \
    explicit __nv_fp8x2_##format(__nv_bfloat162 __value)                                           \
        : __x(__nv_cvt_bfloat16raw2_to_fp8x2(__value, __NV_SATFINITE, kind)) {}                    \
    explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, kind); }            \
    explicit operator float2() const { return __half22float2(__half2(*this)); }                    \
  };                                                                                               \
  struct __nv_fp8x4_##format {                                                                     \
    __nv_fp8x4_storage_t __x;                                                                      \
    template <class _Pair> static unsigned __join(_Pair __low, _Pair __high) {                     \
      return __nv_fp8x2_##format(__low).__x | (unsigned)__nv_fp8x2_##format(__high).__x << 16;     \
    }                                                                                              \
    __nv_fp8x4_##format() = default;                                                               \
    explicit __nv_fp8x4_##format(__half2 __low, __half2 __high) : __x(__join(__low, __high)) {}    \
    explicit __nv_fp8x4_##format(__nv_bfloat162 __low, __nv_bfloat162 __high)                      \
        : __x(__join(__low, __high)) {}                                                            \
    explicit __nv_fp8x4_##format(float4 __v)                                                       \
        : __x(__join(make_float2(__v.x, __v.y), make_float2(__v.z, __v.w))) {}                     \
    explicit __nv_fp8x4_##format(double4 __v)                                                      \
        : __x(__join(make_double2(__v.x, __v.y), make_double2(__v.z, __v.w))) {}                   \
    explicit operator float4() const {                                                             \
      float2 __low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x & 0xffff, kind));               \
      float2 __high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, kind));                 \
      return make_float4(__low.x, __low.y, __high.x, __high.y);                                    \
    }                                                                                              \
  };
__CUDAJIT_FP8(e4m3, __NV_E4M3)
__CUDAJIT_FP8(e5m2, __NV_E5M2)
#undef __CUDAJIT_FP8
#undef __CUDAJIT_FP8_INTEGER

#include <cudajit/e8m0.h>
