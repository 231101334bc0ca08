// impl/bridge/builtins.cpp gives these their values. Clang's own header makes them objects that
// cannot be copied or deduced.
#pragma once

extern "C" {
extern __device__ const uint3 threadIdx, blockIdx;
extern __device__ const dim3 blockDim, gridDim;
}
const int warpSize = 32;
