// Half precision.
#pragma once

#if !defined(__CUDA_NO_HALF_CONVERSIONS__) && !defined(__CUDA_NO_HALF_OPERATORS__) &&              \
    !defined(__CUDA_NO_HALF2_OPERATORS__) && !defined(CUDA_NO_HALF)
#pragma cudajit precompiled half
#endif
#include <cudajit/half.h>

// These exist only on the GPUs where CUDA has them, because kernels define their own for the rest.
#if __CUDAJIT_ARCH >= 700
__CUDAJIT_INLINE __half atomicAdd(__half *__to, __half __a) {
  return __cudajit_close(__scoped_atomic_fetch_add((_Float16 *)__to, __cudajit_open(__a),
                                                   __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE));
}
#endif

#if __CUDAJIT_ARCH >= 600
__CUDAJIT_INLINE __half2 atomicAdd(__half2 *__to, __half2 __a) {
  unsigned __bits = __builtin_bit_cast(unsigned, __a);
  __asm__ volatile("atom.add.noftz.f16x2 %0, [%1], %0;" : "+r"(__bits) : "l"(__to) : "memory");
  return __builtin_bit_cast(__half2, __bits);
}
#endif
