// Part of narrow.h: the types.

struct __align__(2) __CUDAJIT_RAW {
  unsigned short x;
};
struct __align__(4) __CUDAJIT_RAW2 {
  unsigned short x, y;
};

struct __align__(2) __CUDAJIT_ONE {
  __CUDAJIT_ONE() = default;
  __CUDAJIT_CONSTEXPR __CUDAJIT_ONE(const __CUDAJIT_RAW &__raw) : __x(__raw.x) {}
  operator __CUDAJIT_RAW() const { return (__CUDAJIT_RAW){__x}; }
  operator __CUDAJIT_RAW() const volatile { return (__CUDAJIT_RAW){__x}; }
  __CUDAJIT_ONE &operator=(const __CUDAJIT_RAW &__raw) { return __x = __raw.x, *this; }
  volatile __CUDAJIT_ONE &operator=(const __CUDAJIT_RAW &__raw) volatile {
    return __x = __raw.x, *this;
  }
  volatile __CUDAJIT_ONE &operator=(const volatile __CUDAJIT_RAW &__raw) volatile {
    return __x = __raw.x, *this;
  }

#ifndef __CUDAJIT_NO_CONVERSIONS
#define __CUDAJIT_FROM(type)                                                                       \
  __CUDAJIT_ONE(type __value);                                                                     \
  __CUDAJIT_ONE &operator=(type __value) { return __x = __CUDAJIT_ONE(__value).__x, *this; }
#define __CUDAJIT_BOTH_WAYS(type)                                                                  \
  __CUDAJIT_FROM(type)                                                                             \
  operator type() const;
  __CUDAJIT_FROM(double)
  __CUDAJIT_BOTH_WAYS(float)
  __CUDAJIT_BOTH_WAYS(short)
  __CUDAJIT_BOTH_WAYS(unsigned short)
  __CUDAJIT_BOTH_WAYS(int)
  __CUDAJIT_BOTH_WAYS(unsigned)
  __CUDAJIT_BOTH_WAYS(long)
  __CUDAJIT_BOTH_WAYS(unsigned long)
  __CUDAJIT_BOTH_WAYS(long long)
  __CUDAJIT_BOTH_WAYS(unsigned long long)
  operator char() const;
  operator signed char() const;
  operator unsigned char() const;
  __CUDAJIT_CONSTEXPR operator bool() const { return __x & 0x7fff; }
#undef __CUDAJIT_FROM
#undef __CUDAJIT_BOTH_WAYS
#endif
#ifdef __CUDAJIT_BFLOAT16
  explicit __CUDAJIT_ONE(__half __value);
#else
  explicit __CUDAJIT_ONE(struct __nv_bfloat16 __value);
#endif

protected:
  unsigned short __x;
};

struct __align__(4) __CUDAJIT_TWO {
  __CUDAJIT_ONE x, y;
  __CUDAJIT_TWO() = default;
  __CUDAJIT_CONSTEXPR __CUDAJIT_TWO(const __CUDAJIT_ONE &__low, const __CUDAJIT_ONE &__high)
      : x(__low), y(__high) {}
  __CUDAJIT_TWO(const __CUDAJIT_RAW2 &__raw)
      : x((__CUDAJIT_RAW){__raw.x}), y((__CUDAJIT_RAW){__raw.y}) {}
  operator __CUDAJIT_RAW2() const { return __builtin_bit_cast(__CUDAJIT_RAW2, *this); }
};

// Conversions between the public types and the compiler's native ones.
typedef __CUDAJIT_NATIVE __CUDAJIT_NAME(__cudajit_, _pair) __attribute__((ext_vector_type(2)));
__CUDAJIT_INLINE __CUDAJIT_NATIVE __cudajit_open(__CUDAJIT_ONE __a) {
  return __builtin_bit_cast(__CUDAJIT_NATIVE, __a);
}
__CUDAJIT_INLINE __CUDAJIT_NAME(__cudajit_, _pair) __cudajit_open(__CUDAJIT_TWO __a) {
  return __builtin_bit_cast(__CUDAJIT_NAME(__cudajit_, _pair), __a);
}
__CUDAJIT_INLINE __CUDAJIT_ONE __cudajit_close(__CUDAJIT_NATIVE __a) {
  return __builtin_bit_cast(__CUDAJIT_ONE, __a);
}
__CUDAJIT_INLINE __CUDAJIT_TWO __cudajit_close(__CUDAJIT_NAME(__cudajit_, _pair) __a) {
  return __builtin_bit_cast(__CUDAJIT_TWO, __a);
}
