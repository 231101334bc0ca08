// Includes Clang's CUDA headers, after defining what they expect from the toolkit and the C
// library.
#pragma once

// For this version, Clang leaves the SIMD intrinsics to the math library.
#define CUDA_VERSION 9010
#define cuuint32_t unsigned
#define INT_MAX __INT_MAX__
#define INT_MIN (-__INT_MAX__ - 1)
#define HUGE_VAL __builtin_huge_val()
#define HUGE_VALF __builtin_huge_valf()

// We replace these. Clang's clock returns an int, its scalbln overflows zero to infinity, and its
// fdividef is fast only if a macro is defined.
#define clock __clang_clock
#define scalbln __clang_scalbln
#define scalblnf __clang_scalblnf
#define fdividef __clang_fdividef

#include <__clang_cuda_libdevice_declares.h>

#include <__clang_cuda_device_functions.h>

#undef CUDA_VERSION
#define CUDA_VERSION 13000

#ifdef __CUDAJIT_PROGRAM__
#include <cudajit/program_math.h>
#else
#include <__clang_cuda_math.h>
#endif

// Kernels define these themselves on the GPUs that lack them. So we rename Clang's, and per_gpu.h
// declares the real names only for the GPUs that have them.
#define atomicAdd __clang_atomicAdd
#define atomicAdd_block __clang_atomicAdd_block
#define atomicAdd_system __clang_atomicAdd_system
#define __reduce_add_sync __clang_reduce_add_sync
#define __reduce_min_sync __clang_reduce_min_sync
#define __reduce_max_sync __clang_reduce_max_sync
#define __reduce_and_sync __clang_reduce_and_sync
#define __reduce_or_sync __clang_reduce_or_sync
#define __reduce_xor_sync __clang_reduce_xor_sync

// Clang has only some of these; cache_hints.h has all.
#define __ldcg __clang_ldcg
#define __ldcs __clang_ldcs
#define __ldcv __clang_ldcv
#define __stwt __clang_stwt

#include <__clang_cuda_intrinsics.h>

#undef CUDA_VERSION
#undef cuuint32_t
#undef INT_MAX
#undef INT_MIN
#undef HUGE_VAL
#undef HUGE_VALF
#undef clock
#undef scalbln
#undef scalblnf
#undef fdividef
#undef atomicAdd
#undef atomicAdd_block
#undef atomicAdd_system
#undef __reduce_add_sync
#undef __reduce_min_sync
#undef __reduce_max_sync
#undef __reduce_and_sync
#undef __reduce_or_sync
#undef __reduce_xor_sync
#undef __ldcg
#undef __ldcs
#undef __ldcv
#undef __stwt
#undef __DEVICE__

namespace __cudajit_sm80 {
#define __CUDAJIT_REDUCE(name, type)                                                               \
  __CUDAJIT_INLINE type __reduce_##name##_sync(unsigned mask, type value) {                        \
    return __clang_reduce_##name##_sync(mask, value);                                              \
  }
__CUDAJIT_REDUCE(add, int)
__CUDAJIT_REDUCE(min, int)
__CUDAJIT_REDUCE(max, int)
__CUDAJIT_REDUCE(add, unsigned)
__CUDAJIT_REDUCE(min, unsigned)
__CUDAJIT_REDUCE(max, unsigned)
__CUDAJIT_REDUCE(and, unsigned)
__CUDAJIT_REDUCE(or, unsigned)
__CUDAJIT_REDUCE(xor, unsigned)
#undef __CUDAJIT_REDUCE
} // namespace __cudajit_sm80
