// Libraries choose their code by the compiler's macros, and have been tested with NVRTC's. Clang's
// own macros would send them down paths that expect a host's standard library.
#pragma once

#undef __clang__
#undef __clang_major__
#undef __clang_minor__
#undef __clang_patchlevel__
#undef __clang_version__
#undef __llvm__
#undef __CUDA__
#undef __NVPTX__
#undef __PTX__

#define __CUDAJIT__ 1
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 88
#define __CUDA_API_VER_MAJOR__ __CUDACC_VER_MAJOR__
#define __CUDA_API_VER_MINOR__ __CUDACC_VER_MINOR__
#define CUDART_VERSION 13000
#define __CUDART_API_VERSION CUDART_VERSION
#define __CUDACC_RTC_BUILTIN_VECTOR_TYPES__ 1
#define __NVCC_DIAG_PRAGMA_SUPPORT__ 1
#define __CUDA_MINIMUM_ARCH__ __CUDA_ARCH__
#define __CUDA_ARCH_HAS_FEATURE__(feature) __CUDA_ARCH_FEAT_##feature

#include "toolkit_guards.h"

// NVRTC has the functions of cuda_fp16.h and cuda_bf16.h built in, but we need NVIDIA's headers to
// define them.
#define __FORCE_INCLUDE_CUDA_FP16_HPP_FROM_FP16_H__
#define __FORCE_INCLUDE_CUDA_BF16_HPP_FROM_BF16_H__
