// __clang_cuda_intrinsics.h includes a file of this name for the warp matches and __nanosleep.
#pragma once

namespace __cudajit_sm70 {

#define __CUDAJIT_MATCH(type, bits, word)                                                          \
  __CUDAJIT_INLINE unsigned __match_any_sync(unsigned mask, type value) {                          \
    return __match##bits##_any_sync(mask, __builtin_bit_cast(word, value));                        \
  }                                                                                                \
  __CUDAJIT_INLINE unsigned __match_all_sync(unsigned mask, type value, int *all) {                \
    return __match##bits##_all_sync(mask, __builtin_bit_cast(word, value), all);                   \
  }
__CUDAJIT_MATCH(int, 32, unsigned)
__CUDAJIT_MATCH(unsigned, 32, unsigned)
__CUDAJIT_MATCH(float, 32, unsigned)
#ifdef __LP64__
__CUDAJIT_MATCH(long, 64, unsigned long long)
__CUDAJIT_MATCH(unsigned long, 64, unsigned long long)
#else
__CUDAJIT_MATCH(long, 32, unsigned)
__CUDAJIT_MATCH(unsigned long, 32, unsigned)
#endif
__CUDAJIT_MATCH(long long, 64, unsigned long long)
__CUDAJIT_MATCH(unsigned long long, 64, unsigned long long)
__CUDAJIT_MATCH(double, 64, unsigned long long)
#undef __CUDAJIT_MATCH

__CUDAJIT_INLINE void __nanosleep(unsigned nanoseconds) { __nvvm_nanosleep(nanoseconds); }

} // namespace __cudajit_sm70
