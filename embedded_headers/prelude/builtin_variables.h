// Clang declares these conversions of threadIdx and its kin, and leaves them to be defined.
#pragma once

#define __CUDAJIT_CONVERSIONS(variable)                                                            \
  __CUDAJIT_INLINE __cuda_builtin_##variable##_t::operator dim3() const { return dim3(x, y, z); }  \
  __CUDAJIT_INLINE __cuda_builtin_##variable##_t::operator uint3() const {                         \
    return make_uint3(x, y, z);                                                                    \
  }
__CUDAJIT_CONVERSIONS(threadIdx)
__CUDAJIT_CONVERSIONS(blockIdx)
__CUDAJIT_CONVERSIONS(blockDim)
__CUDAJIT_CONVERSIONS(gridDim)
#undef __CUDAJIT_CONVERSIONS
