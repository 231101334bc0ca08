// What a source with host code can use with no #include. Both of its sides read this file: the
// compile for the host, and each compile for a device.
//
// The compiler makes the functions of these headers available on both sides: see
// impl/bridge/clang/hooks/execution_spaces.cpp.
#pragma clang system_header

#define __CUDAJIT__ 1
#define __CUDAJIT_PROGRAM__ 1
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 88
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __CUDA_ARCH_HAS_FEATURE__(feature) __CUDA_ARCH_FEAT_##feature
#ifdef __CUDA_ARCH__
#define __CUDAJIT_DEVICE_SIDE
#else
#define __CUDAJIT_HOST_SIDE
#define __CUDAJIT_ARCH 1000
#endif

// The C library declares these names too, and a name can have only one meaning.
#define __sinf __system_sinf
#define __cosf __system_cosf
#define __tanf __system_tanf
#define __sincosf __system_sincosf
#define __expf __system_expf
#define __exp10f __system_exp10f
#define __logf __system_logf
#define __log2f __system_log2f
#define __log10f __system_log10f
#define __powf __system_powf
#define __tanhf __system_tanhf
#define __isnan __system_isnan
#define __isnanf __system_isnanf
#define __isinf __system_isinf
#define __isinff __system_isinff
#define __finite __system_finite
#define __finitef __system_finitef
#define __signbit __system_signbit
#define __signbitf __system_signbitf
#define sinpi __system_sinpi
#define sinpif __system_sinpif
#define cospi __system_cospi
#define cospif __system_cospif
#define rsqrt __system_rsqrt
#define rsqrtf __system_rsqrtf
#include <math.h>
#undef __sinf
#undef __cosf
#undef __tanf
#undef __sincosf
#undef __expf
#undef __exp10f
#undef __logf
#undef __log2f
#undef __log10f
#undef __powf
#undef __tanhf
#undef __isnan
#undef __isnanf
#undef __isinf
#undef __isinff
#undef __finite
#undef __finitef
#undef __signbit
#undef __signbitf
#undef sinpi
#undef sinpif
#undef cospi
#undef cospif
#undef rsqrt
#undef rsqrtf

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <new>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include <cuda_runtime.h>

#include <cudajit/program_device.h>
