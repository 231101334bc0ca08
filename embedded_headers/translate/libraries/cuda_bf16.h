// bfloat16 for a translated program. The translator takes this file as part of the user's code.
#pragma once

#include "narrow_floats.h"

struct cuda_bfloat16_format {
  static __host__ __device__ float widen(unsigned short bits) {
    return cuda_float_from_bits((unsigned)bits << 16);
  }
  static __host__ __device__ unsigned short round(float x) {
    unsigned bits = cuda_bits_of_float(x);
    return (unsigned short)(x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
};

typedef cuda_narrow<cuda_bfloat16_format> __nv_bfloat16;
typedef cuda_narrow_pair<cuda_bfloat16_format> __nv_bfloat162;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
CUDA_NARROW_FUNCTIONS(__nv_bfloat16, __nv_bfloat162, bfloat16, bfloat162)
