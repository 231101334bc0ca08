#pragma once

// Our headers declare what this GPU has. The host's side of a program must see everything.
#ifndef __CUDAJIT_ARCH
#define __CUDAJIT_ARCH __CUDA_ARCH__
#endif

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __managed__ __attribute__((device, annotate("managed")))
#define __maxnreg__(count) __attribute__((annotate("nvvm.maxnreg", count)))
#define __cluster_dims__(...)                                                                      \
  __attribute__((annotate("nvvm.cluster_dim" __VA_OPT__(, ) __VA_ARGS__)))
#define __local_maxnreg__(count) __attribute__((annotate("nvvm.local_maxnreg", count)))
// The arguments are the block's size and optionally the cluster's, each in parentheses.
#define __block_size__(block, ...)                                                                 \
  __attribute__((annotate("nvvm.reqntid", __CUDAJIT_SIZES block) __VA_OPT__(                       \
      , annotate("nvvm.block_cluster_dim", __CUDAJIT_SIZES __VA_ARGS__))))
#define __CUDAJIT_SIZES(x, y, z) x, y, z
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__ __inline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __nv_pure__ __attribute__((pure))

// What NVIDIA's own headers expect to be defined.
#define __annotate__(attribute) __attribute__((attribute))
#define __location__(space) __annotate__(space)
#define __device_builtin__
#define __cudart_builtin__
#define CUDARTAPI
#define CUDART_CB
#define CUDART_DEVICE __device__
#define __NV_SILENCE_DEPRECATION_BEGIN
#define __NV_SILENCE_DEPRECATION_END

// For the prelude's own functions. `nodebug` gives their code the caller's line in a profile.
#define __CUDAJIT_INLINE __inline__ __attribute__((device, always_inline, nodebug))
