// Warp matrix functions.
#pragma once

#include <cuda_bf16.h>

#if __CUDA_ARCH__ >= 700
#pragma cudajit precompiled wmma
#include <cudajit/wmma.h>
#endif
