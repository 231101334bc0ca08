// bfloat16.
#pragma once

#include <cuda_fp16.h>

#if !defined(__CUDA_NO_BFLOAT16_CONVERSIONS__) && !defined(__CUDA_NO_BFLOAT16_OPERATORS__) &&      \
    !defined(__CUDA_NO_BFLOAT162_OPERATORS__) && !defined(CUDA_NO_BFLOAT16)
#pragma cudajit precompiled bfloat16
#endif
#include <cudajit/bfloat16.h>

// Below sm_80 these are templates, so that they do not clash with the versions that a kernel
// defines for older toolkits.
#if __CUDAJIT_ARCH < 800
template <class = void>
#endif
__CUDAJIT_INLINE __nv_bfloat16 atomicAdd(__nv_bfloat16 *__to, __nv_bfloat16 __a) {
  return __cudajit_close(__scoped_atomic_fetch_add((__bf16 *)__to, __cudajit_open(__a),
                                                   __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE));
}

#if __CUDAJIT_ARCH < 800
template <class = void>
#endif
__CUDAJIT_INLINE __nv_bfloat162 atomicAdd(__nv_bfloat162 *__to, __nv_bfloat162 __a) {
#if __CUDAJIT_ARCH >= 900
  unsigned __bits = __builtin_bit_cast(unsigned, __a);
  __asm__ volatile("atom.add.noftz.bf16x2 %0, [%1], %0;" : "+r"(__bits) : "l"(__to) : "memory");
  return __builtin_bit_cast(__nv_bfloat162, __bits);
#else
  // CUDA promises atomicity only for each half separately.
  return __nv_bfloat162(atomicAdd(&__to->x, __a.x), atomicAdd(&__to->y, __a.y));
#endif
}
