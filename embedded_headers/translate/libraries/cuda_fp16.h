// Half precision for a translated program. The translator takes this file as part of the user's
// code.
#pragma once

#include "narrow_floats.h"

struct cuda_half_format {
  static __host__ __device__ float widen(unsigned short bits) {
#ifdef __CUDA_ARCH__
    return __cudajit_widen_half(bits);
#else
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent == 31 ? (fraction ? NAN : INFINITY)
                 : exponent     ? ldexpf((float)(fraction + 1024), exponent - 25)
                                : ldexpf((float)fraction, -24);
    return bits >> 15 ? -size : size;
#endif
  }
  static __host__ __device__ unsigned short round(float x) {
    if (x != x) return 0x7fff;
#ifdef __CUDA_ARCH__
    return __cudajit_round_half(x);
#else
    float size = fabsf(x);
    int exponent = size < ldexpf(1, -14) ? -14 : ilogbf(size);
    int bits =
        size >= 65520 ? 0x7c00 : ((exponent + 14) << 10) + (int)rintf(ldexpf(size, 10 - exponent));
    return (unsigned short)(copysignf(1, x) < 0 ? bits | 0x8000 : bits);
#endif
  }
};

typedef cuda_narrow<cuda_half_format> __half;
typedef cuda_narrow_pair<cuda_half_format> __half2;
typedef __half half;
typedef __half2 half2;
CUDA_NARROW_FUNCTIONS(__half, __half2, half, half2)
