// Programs test __NVCC__ to choose their CUDA code, but CCCL must know that the compiler is Clang.
// It then takes the version of CUDA from cuda.h.
#include <cuda.h>

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
