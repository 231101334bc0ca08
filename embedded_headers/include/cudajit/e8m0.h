// Part of cuda_fp8.h: E8M0, a power of two from 2^-127 to 2^127 with no sign and no zero.
#pragma once

// The rounding is cudaRoundZero or cudaRoundPosInf.
__CUDAJIT_INLINE __nv_fp8_storage_t __nv_cvt_double_to_e8m0(double __x,
                                                            __nv_saturation_t __saturate,
                                                            cudaRoundMode __rounding) {
  if (isnan(__x)) return 0xff;
  long long __bits =
      __double_as_longlong(fabs(__x)) + (__rounding == cudaRoundPosInf ? (1LL << 52) - 1 : 0);
  bool __finite = __saturate == __NV_SATFINITE || (__rounding == cudaRoundZero && isfinite(__x));
  return min(max((int)(__bits >> 52) - 1023 + 127, 0), __finite ? 0xfe : 0xff);
}

#define __CUDAJIT_ONE(name, Source, ...)                                                           \
  __CUDAJIT_INLINE __nv_fp8_storage_t __nv_cvt_##name##_to_e8m0(                                   \
      Source __x, __nv_saturation_t __saturate, cudaRoundMode __rounding) {                        \
    return __nv_cvt_double_to_e8m0(__VA_ARGS__, __saturate, __rounding);                           \
  }
#define __CUDAJIT_TWO(name, Source, ...)                                                           \
  __CUDAJIT_INLINE __nv_fp8x2_storage_t __nv_cvt_##name##_to_e8m0x2(                               \
      Source __x, __nv_saturation_t __saturate, cudaRoundMode __rounding) {                        \
    return __nv_cvt_double_to_e8m0(__VA_ARGS__.x, __saturate, __rounding) |                        \
           __nv_cvt_double_to_e8m0(__VA_ARGS__.y, __saturate, __rounding) << 8;                    \
  }
__CUDAJIT_ONE(float, float, __x)
__CUDAJIT_ONE(bfloat16raw, __nv_bfloat16_raw, __bfloat162float(__x))
__CUDAJIT_TWO(double2, double2, __x)
__CUDAJIT_TWO(float2, float2, __x)
__CUDAJIT_TWO(bfloat162raw, __nv_bfloat162_raw, __bfloat1622float2(__x))
#undef __CUDAJIT_ONE
#undef __CUDAJIT_TWO

__CUDAJIT_INLINE __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t __x) {
  return __ushort_as_bfloat16(__x == 0xff ? 0x7fff : __x ? __x << 7 : 0x40);
}
__CUDAJIT_INLINE __nv_bfloat162_raw __nv_cvt_e8m0x2_to_bf162raw(__nv_fp8x2_storage_t __x) {
  return __nv_bfloat162(__nv_cvt_e8m0_to_bf16raw(__x & 0xff), __nv_cvt_e8m0_to_bf16raw(__x >> 8));
}

// The constructors saturate and round up.
struct __nv_fp8_e8m0 {
  __nv_fp8_storage_t __x;
  __nv_fp8_e8m0() = default;
  explicit __nv_fp8_e8m0(double __value)
      : __x(__nv_cvt_double_to_e8m0(__value, __NV_SATFINITE, cudaRoundPosInf)) {}
  explicit __nv_fp8_e8m0(float __value) : __nv_fp8_e8m0((double)__value) {}
  explicit __nv_fp8_e8m0(__half __value) : __nv_fp8_e8m0(__half2float(__value)) {}
  explicit __nv_fp8_e8m0(__nv_bfloat16 __value) : __nv_fp8_e8m0(__bfloat162float(__value)) {}
  explicit operator __nv_bfloat16() const { return __nv_cvt_e8m0_to_bf16raw(__x); }
  explicit operator float() const { return __bfloat162float(__nv_bfloat16(*this)); }
  explicit operator double() const { return float(*this); }
  explicit operator __half() const { return __float2half(float(*this)); }
  explicit operator bool() const { return true; }
  __CUDAJIT_TO_INTEGERS_OF_ABI
  explicit __nv_fp8_e8m0(long __value) : __nv_fp8_e8m0((long long)__value) {}
  explicit __nv_fp8_e8m0(unsigned long __value) : __nv_fp8_e8m0((unsigned long long)__value) {}
#define __CUDAJIT_INTEGER(type, name)                                                              \
  explicit __nv_fp8_e8m0(type __value)                                                             \
      : __nv_fp8_e8m0(__ull2double_ru(__value < 0 ? -(unsigned long long)__value : __value)) {}    \
  explicit operator type() const { return __bfloat162##name##_rz(__nv_bfloat16(*this)); }
  __CUDAJIT_INTEGER(signed char, char)
  __CUDAJIT_INTEGER(unsigned char, uchar)
  __CUDAJIT_INTEGER(short, short)
  __CUDAJIT_INTEGER(unsigned short, ushort)
  __CUDAJIT_INTEGER(int, int)
  __CUDAJIT_INTEGER(unsigned, uint)
  __CUDAJIT_INTEGER(long long, ll)
  __CUDAJIT_INTEGER(unsigned long long, ull)
#undef __CUDAJIT_INTEGER
};

struct __nv_fp8x2_e8m0 {
  __nv_fp8x2_storage_t __x;
  __nv_fp8x2_e8m0() = default;
  template <class _Pair>
  explicit __nv_fp8x2_e8m0(_Pair __pair)
      : __x(__nv_fp8_e8m0(__pair.x).__x | __nv_fp8_e8m0(__pair.y).__x << 8) {}
  explicit operator __nv_bfloat162() const { return __nv_cvt_e8m0x2_to_bf162raw(__x); }
  explicit operator float2() const { return __bfloat1622float2(__nv_bfloat162(*this)); }
  explicit operator __half2() const { return __float22half2_rn(float2(*this)); }
};

struct __nv_fp8x4_e8m0 {
  __nv_fp8x4_storage_t __x;
  __nv_fp8x4_e8m0() = default;
  template <class _Pair>
  explicit __nv_fp8x4_e8m0(_Pair __low, _Pair __high)
      : __x(__nv_fp8x2_e8m0(__low).__x | (unsigned)__nv_fp8x2_e8m0(__high).__x << 16) {}
  template <class _Four>
  explicit __nv_fp8x4_e8m0(_Four __v)
      : __nv_fp8x4_e8m0(make_double2(__v.x, __v.y), make_double2(__v.z, __v.w)) {}
  explicit operator float4() const {
    float2 __low = __bfloat1622float2(__nv_cvt_e8m0x2_to_bf162raw(__x & 0xffff));
    float2 __high = __bfloat1622float2(__nv_cvt_e8m0x2_to_bf162raw(__x >> 16));
    return make_float4(__low.x, __low.y, __high.x, __high.y);
  }
};
