#pragma once

#define __CUDAJIT_VECTOR_4(name, type, alignment)                                                  \
  struct __align__(alignment) name {                                                               \
    type x, y, z, w;                                                                               \
  };                                                                                               \
  __CUDAJIT_INLINE name make_##name(type x, type y, type z, type w) {                              \
    name vector = {x, y, z, w};                                                                    \
    return vector;                                                                                 \
  }

// Vectors of two and four elements are aligned to their size, up to 16 bytes.
#define __CUDAJIT_VECTORS(stem, type)                                                              \
  struct stem##1 { type x; };                                                                      \
  struct __align__(2 * sizeof(type)) stem##2 { type x, y; };                                       \
  struct stem##3 { type x, y, z; };                                                                \
  __CUDAJIT_INLINE stem##1 make_##stem##1(type x) {                                                \
    stem##1 vector = {x};                                                                          \
    return vector;                                                                                 \
  }                                                                                                \
  __CUDAJIT_INLINE stem##2 make_##stem##2(type x, type y) {                                        \
    stem##2 vector = {x, y};                                                                       \
    return vector;                                                                                 \
  }                                                                                                \
  __CUDAJIT_INLINE stem##3 make_##stem##3(type x, type y, type z) {                                \
    stem##3 vector = {x, y, z};                                                                    \
    return vector;                                                                                 \
  }                                                                                                \
  __CUDAJIT_VECTOR_4(stem##4, type, sizeof(type) < 4 ? 4 * sizeof(type) : 16)

#define __CUDAJIT_WIDE_VECTORS(stem, type)                                                         \
  __CUDAJIT_VECTORS(stem, type)                                                                    \
  __CUDAJIT_VECTOR_4(stem##4_16a, type, 16)                                                        \
  __CUDAJIT_VECTOR_4(stem##4_32a, type, 32)

__CUDAJIT_VECTORS(char, signed char)
__CUDAJIT_VECTORS(uchar, unsigned char)
__CUDAJIT_VECTORS(short, short)
__CUDAJIT_VECTORS(ushort, unsigned short)
__CUDAJIT_VECTORS(int, int)
__CUDAJIT_VECTORS(uint, unsigned)
__CUDAJIT_VECTORS(float, float)
__CUDAJIT_WIDE_VECTORS(long, long)
__CUDAJIT_WIDE_VECTORS(ulong, unsigned long)
__CUDAJIT_WIDE_VECTORS(longlong, long long)
__CUDAJIT_WIDE_VECTORS(ulonglong, unsigned long long)
__CUDAJIT_WIDE_VECTORS(double, double)

#undef __CUDAJIT_VECTOR_4
#undef __CUDAJIT_VECTORS
#undef __CUDAJIT_WIDE_VECTORS

#if __cplusplus >= 201103L
#define __CUDAJIT_CONSTEXPR constexpr
#else
#define __CUDAJIT_CONSTEXPR
#endif

struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __CUDAJIT_CONSTEXPR dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  __CUDAJIT_CONSTEXPR dim3(uint3 from) : x(from.x), y(from.y), z(from.z) {}
  __CUDAJIT_CONSTEXPR operator uint3() const { return (uint3){x, y, z}; }
#endif
};
