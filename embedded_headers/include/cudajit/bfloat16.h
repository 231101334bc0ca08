// The body of cuda_bf16.h. It has the same interface as half.h under other names; see narrow.h.
#ifndef __CUDAJIT_BFLOAT16_H
#define __CUDAJIT_BFLOAT16_H
#pragma clang system_header
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#define __CUDAJIT_ONE __nv_bfloat16
#define __CUDAJIT_TWO __nv_bfloat162
#define __CUDAJIT_RAW __nv_bfloat16_raw
#define __CUDAJIT_RAW2 __nv_bfloat162_raw
#define __CUDAJIT_NATIVE __bf16
#define __CUDAJIT_NAME(before, after) before##bfloat16##after
#define __CUDAJIT_NAME2(before, between, after) before##bfloat16##between##bfloat16##after
#define __CUDAJIT_JOIN_HALVES __halves2bfloat162
#define __CUDAJIT_BFLOAT16
#if defined(__CUDA_NO_BFLOAT16_CONVERSIONS__)
#define __CUDAJIT_NO_CONVERSIONS
#endif
#if defined(__CUDA_NO_BFLOAT16_OPERATORS__)
#define __CUDAJIT_NO_OPERATORS
#endif
#if defined(__CUDA_NO_BFLOAT162_OPERATORS__)
#define __CUDAJIT_NO_PAIR_OPERATORS
#endif

// A bfloat16 is the top half of a float.
__CUDAJIT_INLINE unsigned short __cudajit_bfloat16_cut(float __x, bool __away_from_zero) {
  unsigned __bits = __float_as_uint(__x);
  return __x != __x ? 0x7fff : (__bits >> 16) + (__away_from_zero && (__bits & 0xffff));
}
__CUDAJIT_INLINE unsigned short __cudajit_bfloat16_rz(float __x) {
  return __cudajit_bfloat16_cut(__x, false);
}
__CUDAJIT_INLINE unsigned short __cudajit_bfloat16_rd(float __x) {
  return __cudajit_bfloat16_cut(__x, signbit(__x));
}
__CUDAJIT_INLINE unsigned short __cudajit_bfloat16_ru(float __x) {
  return __cudajit_bfloat16_cut(__x, !signbit(__x));
}

#include <cudajit/narrow.h>

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#endif
