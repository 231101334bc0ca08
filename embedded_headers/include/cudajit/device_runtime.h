// The run-time calls that a kernel can make. Relocatable code has them with no #include.
//
// The driver defines the functions for graphs. The others are in NVIDIA's libcudadevrt.a, which the
// host must link with the PTX.
#ifndef __CUDA_DEVICE_RUNTIME_API_H__
#define __CUDA_DEVICE_RUNTIME_API_H__

#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)
#define cudaStreamGraphTailLaunch ((cudaStream_t)(1ULL << 56))
#define cudaStreamGraphFireAndForget ((cudaStream_t)(2ULL << 56))
#define cudaStreamGraphFireAndForgetAsSibling ((cudaStream_t)(3ULL << 56))

// A call that takes a stream has a second symbol, for which stream 0 is the thread's own.
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define __CUDAJIT_STREAM_SUFFIX "_ptsz"
#else
#define __CUDAJIT_STREAM_SUFFIX ""
#endif
#define __CUDAJIT_CALL(Result, name, ...)                                                          \
  __device__ Result cuda##name(__VA_ARGS__) __asm__("__cudaCDP2" #name);
#define __CUDAJIT_STREAM_CALL(name, ...)                                                           \
  __device__ cudaError_t cuda##name(__VA_ARGS__) __asm__(                                          \
      "__cudaCDP2" #name __CUDAJIT_STREAM_SUFFIX);                                                 \
  __CUDAJIT_CALL(cudaError_t, name##_ptsz, __VA_ARGS__)

extern "C" {
__CUDAJIT_CALL(cudaError_t, GetLastError, void)
__CUDAJIT_CALL(cudaError_t, PeekAtLastError, void)
__CUDAJIT_CALL(const char *, GetErrorName, cudaError_t)
__CUDAJIT_CALL(const char *, GetErrorString, cudaError_t)
__CUDAJIT_CALL(cudaError_t, RuntimeGetVersion, int *)

__CUDAJIT_CALL(cudaError_t, GetDevice, int *)
__CUDAJIT_CALL(cudaError_t, GetDeviceCount, int *)
__CUDAJIT_CALL(cudaError_t, DeviceGetAttribute, int *, cudaDeviceAttr, int)
__CUDAJIT_CALL(cudaError_t, DeviceGetLimit, size_t *, cudaLimit)
__CUDAJIT_CALL(cudaError_t, DeviceGetCacheConfig, cudaFuncCache *)
__CUDAJIT_CALL(cudaError_t, DeviceGetSharedMemConfig, cudaSharedMemConfig *)

__CUDAJIT_CALL(cudaError_t, StreamCreateWithFlags, cudaStream_t *, unsigned)
__CUDAJIT_CALL(cudaError_t, StreamDestroy, cudaStream_t)
__CUDAJIT_STREAM_CALL(StreamWaitEvent, cudaStream_t, cudaEvent_t, unsigned)
__CUDAJIT_CALL(cudaError_t, EventCreateWithFlags, cudaEvent_t *, unsigned)
__CUDAJIT_CALL(cudaError_t, EventDestroy, cudaEvent_t)
__CUDAJIT_STREAM_CALL(EventRecord, cudaEvent_t, cudaStream_t)
__CUDAJIT_STREAM_CALL(EventRecordWithFlags, cudaEvent_t, cudaStream_t, unsigned)

__CUDAJIT_CALL(cudaError_t, Malloc, void **, size_t)
__CUDAJIT_CALL(cudaError_t, Free, void *)
__CUDAJIT_STREAM_CALL(MemcpyAsync, void *, const void *, size_t, cudaMemcpyKind, cudaStream_t)
__CUDAJIT_STREAM_CALL(Memcpy2DAsync, void *, size_t, const void *, size_t, size_t, size_t,
                      cudaMemcpyKind, cudaStream_t)
__CUDAJIT_STREAM_CALL(Memcpy3DAsync, const cudaMemcpy3DParms *, cudaStream_t)
__CUDAJIT_STREAM_CALL(MemsetAsync, void *, int, size_t, cudaStream_t)
__CUDAJIT_STREAM_CALL(Memset2DAsync, void *, size_t, int, size_t, size_t, cudaStream_t)
__CUDAJIT_STREAM_CALL(Memset3DAsync, cudaPitchedPtr, int, cudaExtent, cudaStream_t)

__CUDAJIT_CALL(cudaError_t, FuncGetAttributes, cudaFuncAttributes *, const void *)
__CUDAJIT_CALL(cudaError_t, OccupancyMaxActiveBlocksPerMultiprocessor, int *, const void *, int,
               size_t)
__CUDAJIT_CALL(cudaError_t, OccupancyMaxActiveBlocksPerMultiprocessorWithFlags, int *, const void *,
               int, size_t, unsigned)
__CUDAJIT_CALL(void *, GetParameterBuffer, size_t, size_t)
__CUDAJIT_CALL(void *, GetParameterBufferV2, void *, dim3, dim3, unsigned)
__CUDAJIT_STREAM_CALL(LaunchDevice, void *, void *, dim3, dim3, unsigned, cudaStream_t)
__CUDAJIT_STREAM_CALL(LaunchDeviceV2, void *, cudaStream_t)

__device__ void cudaGraphSetConditional(cudaGraphConditionalHandle, unsigned);
__device__ cudaError_t cudaGraphKernelNodeSetEnabled(cudaGraphDeviceNode_t, bool);
__device__ cudaError_t cudaGraphKernelNodeSetGridDim(cudaGraphDeviceNode_t, dim3);
__device__ cudaError_t cudaGraphKernelNodeSetParam(cudaGraphDeviceNode_t, size_t, const void *,
                                                   size_t);
__device__ cudaError_t cudaGraphKernelNodeUpdatesApply(const cudaGraphKernelNodeUpdate *, size_t);
#ifndef CUDA_API_PER_THREAD_DEFAULT_STREAM
__device__ cudaError_t cudaGraphLaunch(cudaGraphExec_t, cudaStream_t);
#endif
}

#undef __CUDAJIT_STREAM_SUFFIX
#undef __CUDAJIT_CALL
#undef __CUDAJIT_STREAM_CALL

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
__device__ cudaError_t __cudajit_launch_graph(cudaGraphExec_t,
                                              cudaStream_t) __asm__("cudaGraphLaunch");
__CUDAJIT_INLINE cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  return __cudajit_launch_graph(graph, stream ? stream : cudaStreamPerThread);
}
#endif

template <class T> __CUDAJIT_INLINE cudaError_t cudaMalloc(T **memory, size_t size) {
  return cudaMalloc((void **)memory, size);
}
template <class T>
__CUDAJIT_INLINE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) {
  return cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <class T>
__CUDAJIT_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel,
                                                                           int threads,
                                                                           size_t shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads,
                                                       shared);
}
template <class T>
__CUDAJIT_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int *blocks, T kernel, int threads, size_t shared, unsigned flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                threads, shared, flags);
}
template <class T>
__CUDAJIT_INLINE cudaError_t cudaGraphKernelNodeSetParam(cudaGraphDeviceNode_t node, size_t offset,
                                                         const T &value) {
  return cudaGraphKernelNodeSetParam(node, offset, &value, sizeof value);
}

__CUDAJIT_INLINE cudaGraphExec_t cudaGetCurrentGraphExec() {
  cudaGraphExec_t graph;
  __asm__("mov.u64 %0, %%current_graph_exec;" : "=l"(graph));
  return graph;
}

#include <cudajit/dependent_launch.h>

#endif
