// Barriers in shared memory on which arriving and waiting are separate steps.
#pragma once

#if __has_include(<cudajit/implied_integers.h>)
#include <cudajit/implied_integers.h>
#endif

// NVIDIA's header declares these too.
typedef unsigned short uint16_t;
typedef unsigned uint32_t;

#if __CUDAJIT_ARCH >= 700
typedef unsigned long long __mbarrier_t;
typedef unsigned long long __mbarrier_token_t;

__CUDAJIT_INLINE unsigned __mbarrier_maximum_count() { return (1U << 14) - 1; }

#if __CUDAJIT_ARCH >= 800
#define __CUDAJIT_AT(barrier) "r"((unsigned)__cvta_generic_to_shared(barrier))
__CUDAJIT_INLINE void __mbarrier_init(__mbarrier_t *__barrier, unsigned __count) {
  __asm__ volatile("mbarrier.init.shared.b64 [%0], %1;" ::__CUDAJIT_AT(__barrier), "r"(__count)
                   : "memory");
}
__CUDAJIT_INLINE void __mbarrier_inval(__mbarrier_t *__barrier) {
  __asm__ volatile("mbarrier.inval.shared.b64 [%0];" ::__CUDAJIT_AT(__barrier) : "memory");
}
__CUDAJIT_INLINE __mbarrier_token_t __cudajit_arrive(__mbarrier_t *__barrier, bool __drop) {
  __mbarrier_token_t __token;
  if (__drop)
    __asm__ volatile("mbarrier.arrive_drop.shared.b64 %0, [%1];"
                     : "=l"(__token)
                     : __CUDAJIT_AT(__barrier)
                     : "memory");
  else
    __asm__ volatile("mbarrier.arrive.shared.b64 %0, [%1];"
                     : "=l"(__token)
                     : __CUDAJIT_AT(__barrier)
                     : "memory");
  return __token;
}
__CUDAJIT_INLINE unsigned __mbarrier_token_pending_count(__mbarrier_token_t __token) {
  unsigned __count;
  __asm__("mbarrier.pending_count.b64 %0, %1;" : "=r"(__count) : "l"(__token));
  return __count;
}
#define __CUDAJIT_TEST(instruction, operands, ...)                                                 \
  unsigned __over;                                                                                 \
  __asm__ volatile("{ .reg .pred p; mbarrier." instruction ".shared.b64 p, [%1], " operands        \
                   "; selp.u32 %0, 1, 0, p; }"                                                     \
                   : "=r"(__over)                                                                  \
                   : __CUDAJIT_AT(__barrier), __VA_ARGS__                                          \
                   : "memory");                                                                    \
  return __over
__CUDAJIT_INLINE bool __mbarrier_test_wait(__mbarrier_t *__barrier, __mbarrier_token_t __token) {
  __CUDAJIT_TEST("test_wait", "%2", "l"(__token));
}
__CUDAJIT_INLINE bool __mbarrier_test_wait_parity(__mbarrier_t *__barrier, bool __parity) {
  __CUDAJIT_TEST("test_wait.parity", "%2", "r"((unsigned)__parity));
}
#undef __CUDAJIT_AT
#undef __CUDAJIT_TEST
#else
// Without the instructions, we emulate the barrier. The high word holds the phase. The low word
// holds two 16-bit counts: the arrivals that a phase starts with, and below it those still to come.
__CUDAJIT_INLINE void __mbarrier_init(__mbarrier_t *__barrier, unsigned __count) {
  *__barrier = __count << 16 | __count;
}
__CUDAJIT_INLINE void __mbarrier_inval(__mbarrier_t *) {}
__CUDAJIT_INLINE __mbarrier_token_t __cudajit_arrive(__mbarrier_t *__barrier, bool __drop) {
  __mbarrier_t __step = __drop ? 0x10001 : 1;
  __threadfence_block();
  __mbarrier_t __now = atomicAdd(__barrier, -__step) - __step;
  if (!(__now & 0xffff)) atomicAdd(__barrier, 1ULL << 32 | (__now >> 16 & 0xffff));
  return __now;
}
__CUDAJIT_INLINE bool __mbarrier_test_wait(__mbarrier_t *__barrier, __mbarrier_token_t __token) {
  bool __over = (*(volatile __mbarrier_t *)__barrier ^ __token) >> 32;
  __threadfence_block();
  return __over;
}
__CUDAJIT_INLINE bool __mbarrier_test_wait_parity(__mbarrier_t *__barrier, bool __parity) {
  bool __over = (*(volatile __mbarrier_t *)__barrier >> 32 & 1) != __parity;
  __threadfence_block();
  return __over;
}
// This is the count before the arrival that gave the token.
__CUDAJIT_INLINE unsigned __mbarrier_token_pending_count(__mbarrier_token_t __token) {
  return (__token & 0xffff) + 1;
}
#endif

// These wait for the end of a phase, but give up after about the given time. They poll on every
// GPU, because sm_90's try_wait with a time limit has faulted in a warp that had diverged.
#define __CUDAJIT_POLL(test)                                                                       \
  for (unsigned __naps = __nanoseconds / 64; __naps && !test; __naps--) __nanosleep(64);           \
  return test
__CUDAJIT_INLINE bool __mbarrier_try_wait(__mbarrier_t *__barrier, __mbarrier_token_t __token,
                                          unsigned __nanoseconds) {
  __CUDAJIT_POLL(__mbarrier_test_wait(__barrier, __token));
}
__CUDAJIT_INLINE bool __mbarrier_try_wait_parity(__mbarrier_t *__barrier, bool __parity,
                                                 unsigned __nanoseconds) {
  __CUDAJIT_POLL(__mbarrier_test_wait_parity(__barrier, __parity));
}
#undef __CUDAJIT_POLL

__CUDAJIT_INLINE __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *__barrier) {
  return __cudajit_arrive(__barrier, false);
}
__CUDAJIT_INLINE __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *__barrier) {
  return __cudajit_arrive(__barrier, true);
}
#endif
