// Warp matrix functions.
#pragma once

#include <cuda_bf16.h>

#ifdef __CUDAJIT_OPENCL__
#error "the tensor cores' functions cannot be translated to OpenCL"
#endif
#if __CUDAJIT_ARCH >= 700
#pragma cudajit precompiled wmma
#include <cudajit/wmma.h>
#endif
