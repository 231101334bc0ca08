// CUDA's qualifiers for the host's own compiler, to which most of them mean nothing.
#pragma once

#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDARTAPI
#define CUDART_CB

#ifdef __cplusplus
#define __CUDAJIT_INLINE inline
#else
#define __CUDAJIT_INLINE static __inline__
#endif
