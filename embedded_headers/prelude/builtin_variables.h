// impl/bridge/passes/lower_builtin_variables.cpp gives these their values. We avoid Clang's own
// header, because its objects cannot be copied or used in type deduction.
#pragma once

extern "C" {
extern __device__ const uint3 threadIdx, blockIdx;
extern __device__ const dim3 blockDim, gridDim;
}
const int warpSize = 32;
