// Copies from global to shared memory. They are asynchronous from sm_80 on, and synchronous before.
#pragma once

#include <cuda_awbarrier_primitives.h>

// The size is 4, 8 or 16, and both addresses are aligned to it. The last `__zeros` bytes are zeroed
// instead of copied.
__CUDAJIT_INLINE void __pipeline_memcpy_async(void *__restrict__ __to,
                                              const void *__restrict__ __from, size_t __size,
                                              size_t __zeros = 0) {
#if __CUDAJIT_ARCH >= 800 && !defined(__CUDAJIT_CPU__)
  if (__size == 4) __nv_memcpy_async_shared_global_4(__to, __from, __size - __zeros);
  else if (__size == 8) __nv_memcpy_async_shared_global_8(__to, __from, __size - __zeros);
  else __nv_memcpy_async_shared_global_16(__to, __from, __size - __zeros);
#else
  memcpy(__builtin_assume_aligned(__to, 4), __builtin_assume_aligned(__from, 4), __size - __zeros);
  memset((char *)__to + __size - __zeros, 0, __zeros);
#endif
}

__CUDAJIT_INLINE void __pipeline_commit() {
#if __CUDAJIT_ARCH >= 800 && !defined(__CUDAJIT_CPU__)
  __asm__ volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Waits for all batches except the latest `__batches`. The instruction takes a constant, so we cap
// the number at 7; waiting for more batches is safe.
__CUDAJIT_INLINE void __pipeline_wait_prior(size_t __batches) {
#if __CUDAJIT_ARCH >= 800 && !defined(__CUDAJIT_CPU__)
#define __CUDAJIT_WAIT(n)                                                                          \
  if (__batches >= n) __asm__ volatile("cp.async.wait_group " #n ";" ::: "memory");
  __CUDAJIT_WAIT(7)
  else __CUDAJIT_WAIT(6) else __CUDAJIT_WAIT(5) else __CUDAJIT_WAIT(4) else __CUDAJIT_WAIT(
      3) else __CUDAJIT_WAIT(2) else __CUDAJIT_WAIT(1) else __CUDAJIT_WAIT(0)
#undef __CUDAJIT_WAIT
#endif
}

#if __CUDAJIT_ARCH >= 700
// Makes the barrier's current phase also wait for the copies that this thread has started.
__CUDAJIT_INLINE void __pipeline_arrive_on(__mbarrier_t *__barrier) {
#if __CUDAJIT_ARCH >= 800 && !defined(__CUDAJIT_CPU__)
  __asm__ volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(
                       (unsigned)__cvta_generic_to_shared(__barrier))
                   : "memory");
#endif
}
#endif
