// What the floating-point formats of eight, six and four bits share.
#pragma once

// Rounds a magnitude to a format with `__digits` bits of fraction, whose smallest normal number is
// 2^`__least`. The caller must check whether the code is too large for the format.
__CUDAJIT_INLINE int __cudajit_small_code(double __x, int __digits, int __least,
                                          cudaRoundMode __rounding) {
  double __size = fmin(fabs(__x), 0x1p17);
  int __exponent = max((__double2hiint(__size) >> 20) - 1023, __least);
  double __scaled = __size * __hiloint2double((1023 + __digits - __exponent) << 20, 0);
  int __significand = __rounding == cudaRoundNearest  ? __double2int_rn(__scaled)
                      : __rounding == cudaRoundPosInf ? __double2int_ru(__scaled)
                                                      : __double2int_rz(__scaled);
  // The significand's leading one carries into the exponent field.
  return __significand + ((__exponent - __least) << __digits);
}

// Defines the conversions that go through a pair of floats or of halves, which loses nothing.
#define __CUDAJIT_FROM_NARROW(family, parameters, arguments)                                       \
  __CUDAJIT_FROM_PAIR(family, , float, float, make_float2(__x, 0), parameters, arguments)          \
  __CUDAJIT_FROM_PAIR(family, , halfraw, __half_raw, make_float2(__half2float(__x), 0),            \
                      parameters, arguments)                                                       \
  __CUDAJIT_FROM_PAIR(family, , bfloat16raw, __nv_bfloat16_raw,                                    \
                      make_float2(__bfloat162float(__x), 0), parameters, arguments)                \
  __CUDAJIT_FROM_PAIR(family, x2, halfraw2, __half2_raw, __half22float2(__x), parameters,          \
                      arguments)                                                                   \
  __CUDAJIT_FROM_PAIR(family, x2, bfloat16raw2, __nv_bfloat162_raw, __bfloat1622float2(__x),       \
                      parameters, arguments)                                                       \
  __CUDAJIT_INLINE __nv_bfloat16_raw __nv_cvt_##family##_to_bf16raw(                               \
      __nv_##family##_storage_t __x, __nv_##family##_interpretation_t __kind) {                    \
    return __float2bfloat16(__half2float(__nv_cvt_##family##_to_halfraw(__x, __kind)));            \
  }                                                                                                \
  __CUDAJIT_INLINE __nv_bfloat162_raw __nv_cvt_##family##x2_to_bf162raw(                           \
      __nv_##family##x2_storage_t __x, __nv_##family##_interpretation_t __kind) {                  \
    return __float22bfloat162_rn(__half22float2(__nv_cvt_##family##x2_to_halfraw2(__x, __kind)));  \
  }
#define __CUDAJIT_FROM_PAIR(family, count, name, Source, pair, parameters, arguments)              \
  __CUDAJIT_INLINE __nv_##family##count##_storage_t __nv_cvt_##name##_to_##family##count(          \
      Source __x, __CUDAJIT_UNWRAP parameters) {                                                   \
    return (__nv_##family##count##_storage_t)__nv_cvt_float2_to_##family##x2(                      \
        pair, __CUDAJIT_UNWRAP arguments);                                                         \
  }
#define __CUDAJIT_UNWRAP(...) __VA_ARGS__

// Defines the classes of one, two and four numbers of a format. The constructors call the functions
// named __nv_cvt_*_to_`target` with the arguments `how`. `one` and `two` turn `__x` into a half or
// a bfloat16 and into a pair of them, whichever holds every number of the format.
#define __CUDAJIT_SMALL_FLOATS(family, format, target, how, one, two)                              \
  __CUDAJIT_ONE_SMALL(__nv_##family##_##format, family, target, how, one)                          \
  __CUDAJIT_TWO_SMALL(__nv_##family##x2_##format, family, target, how, two)                        \
  __CUDAJIT_FOUR_SMALL(__nv_##family##x4_##format, family, __nv_##family##x2_##format)

__CUDAJIT_INLINE float __cudajit_widen(__half_raw __x) { return __half2float(__x); }
__CUDAJIT_INLINE float __cudajit_widen(__nv_bfloat16_raw __x) { return __bfloat162float(__x); }
__CUDAJIT_INLINE float2 __cudajit_widen(__half2_raw __x) { return __half22float2(__x); }
__CUDAJIT_INLINE float2 __cudajit_widen(__nv_bfloat162_raw __x) { return __bfloat1622float2(__x); }
__CUDAJIT_INLINE __half __cudajit_as_half(__half_raw __x) { return __x; }
__CUDAJIT_INLINE __half __cudajit_as_half(__nv_bfloat16_raw __x) {
  return __float2half(__bfloat162float(__x));
}
__CUDAJIT_INLINE __half2 __cudajit_as_half(__half2_raw __x) { return __x; }
__CUDAJIT_INLINE __half2 __cudajit_as_half(__nv_bfloat162_raw __x) {
  return __float22half2_rn(__bfloat1622float2(__x));
}

#define __CUDAJIT_TO_INTEGER(type, name)                                                           \
  explicit operator type() const { return __bfloat162##name##_rz(__nv_bfloat16(*this)); }
// These integers depend on the host's ABI, so they convert as the integer with the same range does.
#define __CUDAJIT_TO_INTEGERS_OF_ABI                                                               \
  explicit operator char() const {                                                                 \
    return (char)-1 < 0 ? (char)operator signed char() : (char)operator unsigned char();           \
  }                                                                                                \
  explicit operator long() const {                                                                 \
    return sizeof(long) == 4 ? operator int() : (long)operator long long();                        \
  }                                                                                                \
  explicit operator unsigned long() const {                                                        \
    return sizeof(long) == 4 ? operator unsigned() : (unsigned long)operator unsigned long long(); \
  }
#define __CUDAJIT_SMALL_INTEGER(Self, type, name)                                                  \
  explicit Self(type __value) : __x(Self((float)__value).__x) {}                                   \
  __CUDAJIT_TO_INTEGER(type, name)

#define __CUDAJIT_ONE_SMALL(Self, family, target, how, one)                                        \
  struct Self {                                                                                    \
    __nv_##family##_storage_t __x;                                                                 \
    Self() = default;                                                                              \
    explicit Self(double __v) : __x(__nv_cvt_double_to_##target(__v, __CUDAJIT_UNWRAP how)) {}     \
    explicit Self(float __v) : __x(__nv_cvt_float_to_##target(__v, __CUDAJIT_UNWRAP how)) {}       \
    explicit Self(__half __v) : __x(Self(__half2float(__v)).__x) {}                                \
    explicit Self(__nv_bfloat16 __v) : __x(Self(__bfloat162float(__v)).__x) {}                     \
    explicit operator __half() const { return __cudajit_as_half(one); }                            \
    explicit operator float() const { return __cudajit_widen(one); }                               \
    explicit operator double() const { return float(*this); }                                      \
    explicit operator __nv_bfloat16() const { return __float2bfloat16(float(*this)); }             \
    explicit operator bool() const { return float(*this) != 0; }                                   \
    __CUDAJIT_TO_INTEGERS_OF_ABI                                                                   \
    __CUDAJIT_TO_INTEGER(signed char, char)                                                        \
    __CUDAJIT_TO_INTEGER(unsigned char, uchar)                                                     \
    __CUDAJIT_SMALL_INTEGER(Self, short, short)                                                    \
    __CUDAJIT_SMALL_INTEGER(Self, unsigned short, ushort)                                          \
    __CUDAJIT_SMALL_INTEGER(Self, int, int)                                                        \
    __CUDAJIT_SMALL_INTEGER(Self, unsigned, uint)                                                  \
    explicit Self(long __v) : __x(Self((float)__v).__x) {}                                         \
    explicit Self(unsigned long __v) : __x(Self((float)__v).__x) {}                                \
    __CUDAJIT_SMALL_INTEGER(Self, long long, ll)                                                   \
    __CUDAJIT_SMALL_INTEGER(Self, unsigned long long, ull)                                         \
  };

#define __CUDAJIT_TWO_SMALL(Self, family, target, how, two)                                        \
  struct Self {                                                                                    \
    __nv_##family##x2_storage_t __x;                                                               \
    Self() = default;                                                                              \
    explicit Self(double2 __v)                                                                     \
        : __x(__nv_cvt_double2_to_##target##x2(__v, __CUDAJIT_UNWRAP how)) {}                      \
    explicit Self(float2 __v) : __x(__nv_cvt_float2_to_##target##x2(__v, __CUDAJIT_UNWRAP how)) {} \
    explicit Self(__half2 __v) : __x(Self(__half22float2(__v)).__x) {}                             \
    explicit Self(__nv_bfloat162 __v) : __x(Self(__bfloat1622float2(__v)).__x) {}                  \
    explicit operator __half2() const { return __cudajit_as_half(two); }                           \
    explicit operator float2() const { return __cudajit_widen(two); }                              \
    explicit operator __nv_bfloat162() const { return __float22bfloat162_rn(float2(*this)); }      \
  };

#define __CUDAJIT_FROM_FOUR(Self, Four, Two)                                                       \
  explicit Self(Four __v) : __x(__join(make_##Two(__v.x, __v.y), make_##Two(__v.z, __v.w))) {}
#define __CUDAJIT_FOUR_SMALL(Self, family, Pair)                                                   \
  struct Self {                                                                                    \
    __nv_##family##x4_storage_t __x;                                                               \
    Self() = default;                                                                              \
    explicit Self(__half2 __low, __half2 __high) : __x(__join(__low, __high)) {}                   \
    explicit Self(__nv_bfloat162 __low, __nv_bfloat162 __high) : __x(__join(__low, __high)) {}     \
    __CUDAJIT_FROM_FOUR(Self, float4, float2)                                                      \
    __CUDAJIT_FROM_FOUR(Self, double4, double2)                                                    \
    __CUDAJIT_FROM_FOUR(Self, double4_16a, double2)                                                \
    __CUDAJIT_FROM_FOUR(Self, double4_32a, double2)                                                \
    explicit operator float4() const {                                                             \
      Pair __low, __high;                                                                          \
      __low.__x = __x, __high.__x = __x >> 8 * sizeof(Pair);                                       \
      float2 __a = float2(__low), __b = float2(__high);                                            \
      return make_float4(__a.x, __a.y, __b.x, __b.y);                                              \
    }                                                                                              \
                                                                                                   \
  private:                                                                                         \
    template <class _Two> static unsigned __join(_Two __low, _Two __high) {                        \
      return Pair(__low).__x | (unsigned)Pair(__high).__x << 8 * sizeof(Pair);                     \
    }                                                                                              \
  };
