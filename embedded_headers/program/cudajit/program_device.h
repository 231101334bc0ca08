// The part of program.h that only kernels use. Most of it is the prelude's.
#pragma once

extern "C" {
__device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t);
__device__ void *__cuda_syscall_aligned_malloc(size_t, size_t);

#ifdef __CUDAJIT_DEVICE_SIDE
inline void __assert_fail(const char *__text, const char *__file, unsigned __line,
                          const char *__function) noexcept {
  __assertfail(__text, __file, __line, __function, 1);
  __builtin_trap();
}
inline double nan(const char *) noexcept { return __builtin_nan(""); }
inline float nanf(const char *) noexcept { return __builtin_nanf(""); }
inline double scalbln(double __x, long __n) noexcept {
  return scalbn(__x, __n > INT_MAX ? INT_MAX : __n < INT_MIN ? INT_MIN : __n);
}
inline float scalblnf(float __x, long __n) noexcept {
  return scalbnf(__x, __n > INT_MAX ? INT_MAX : __n < INT_MIN ? INT_MIN : __n);
}
inline clock_t clock() noexcept { return (unsigned)__nvvm_read_ptx_sreg_clock(); }
#endif
}

__CUDAJIT_INLINE void *__nv_aligned_device_malloc(size_t __size, size_t __alignment) {
  return __cuda_syscall_aligned_malloc(__size, __alignment);
}

#include <prelude/address_spaces.h>
#include <prelude/builtin_variables.h>
#include <prelude/print.h>

// clang_headers.h expects to know no GPU, and to be alone in defining the other names.
#pragma push_macro("__CUDA_ARCH__")
#undef __CUDA_ARCH__
#pragma push_macro("INT_MAX")
#pragma push_macro("INT_MIN")
#pragma push_macro("HUGE_VAL")
#pragma push_macro("HUGE_VALF")
#define memcpy __clang_memcpy
#define memset __clang_memset
#include <prelude/clang_headers.h>
#undef memcpy
#undef memset
#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("INT_MAX")
#pragma pop_macro("INT_MIN")
#pragma pop_macro("HUGE_VAL")
#pragma pop_macro("HUGE_VALF")

#include <prelude/atomics.h>

#include <prelude/nv_float.h>
#include <prelude/nv_integer.h>

#include <prelude/cache_hints.h>

#include <prelude/dot_products.h>
#include <prelude/older_names.h>
#include <prelude/ordered_atomics.h>
#include <prelude/packed_floats.h>
#include <prelude/surfaces.h>
#include <prelude/textures.h>

#include <prelude/per_gpu.h>

#include <cudajit/dependent_launch.h>
