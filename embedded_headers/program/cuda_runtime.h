// CUDA's run-time API with its overloads for C++.
#ifndef __CUDAJIT_RUNTIME_H
#define __CUDAJIT_RUNTIME_H
#pragma GCC system_header

#include "cuda_runtime_api.h"

#ifdef __cplusplus

// ---- Memory

template <class T> cudaError_t cudaMalloc(T **memory, size_t size) {
  return cudaMalloc((void **)memory, size);
}
template <class T>
cudaError_t cudaMallocManaged(T **memory, size_t size, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void **)memory, size, flags);
}
template <class T>
cudaError_t cudaMallocPitch(T **memory, size_t *pitch, size_t row_bytes, size_t rows) {
  return cudaMallocPitch((void **)memory, pitch, row_bytes, rows);
}
template <class T> cudaError_t cudaMallocAsync(T **memory, size_t size, cudaStream_t stream) {
  return cudaMallocAsync((void **)memory, size, stream);
}
template <class T> cudaError_t cudaMallocHost(T **memory, size_t size, unsigned flags = 0) {
  return cudaHostAlloc((void **)memory, size, flags);
}
template <class T> cudaError_t cudaHostAlloc(T **memory, size_t size, unsigned flags) {
  return cudaHostAlloc((void **)memory, size, flags);
}
template <class T>
cudaError_t cudaHostGetDevicePointer(T **for_kernels, void *memory, unsigned flags) {
  return cudaHostGetDevicePointer((void **)for_kernels, memory, flags);
}

// CUDA 12 names a device by its number in these two.
inline cudaMemLocation __cudajit_location(int device) {
  cudaMemLocation place = {
      device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
  return place;
}
inline cudaError_t cudaMemPrefetchAsync(const void *memory, size_t size, int device,
                                        cudaStream_t stream = 0) {
  return cudaMemPrefetchAsync(memory, size, __cudajit_location(device), 0, stream);
}
inline cudaError_t cudaMemAdvise(const void *memory, size_t size, cudaMemoryAdvise advice,
                                 int device) {
  return cudaMemAdvise(memory, size, advice, __cudajit_location(device));
}

// ---- Symbols

#define __CUDAJIT_SYMBOL (const void *)__builtin_addressof(symbol)
template <class T> cudaError_t cudaGetSymbolAddress(void **memory, const T &symbol) {
  return cudaGetSymbolAddress(memory, __CUDAJIT_SYMBOL);
}
template <class T> cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol) {
  return cudaGetSymbolSize(size, __CUDAJIT_SYMBOL);
}
template <class T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol(__CUDAJIT_SYMBOL, from, size, offset, kind);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, __CUDAJIT_SYMBOL, size, offset, kind);
}
template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t size,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = 0) {
  return cudaMemcpyToSymbolAsync(__CUDAJIT_SYMBOL, from, size, offset, kind, stream);
}
template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = 0) {
  return cudaMemcpyFromSymbolAsync(to, __CUDAJIT_SYMBOL, size, offset, kind, stream);
}
#undef __CUDAJIT_SYMBOL

// ---- Formats

template <class T> cudaChannelFormatDesc cudaCreateChannelDesc() {
  return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}
#define __CUDAJIT_FORMAT(T, count, bits, kind)                                                     \
  template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() {                            \
    return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0,                 \
                                 count > 2 ? bits : 0, cudaChannelFormatKind##kind);               \
  }
#define __CUDAJIT_FORMATS(T, stem, kind)                                                           \
  __CUDAJIT_FORMAT(T, 1, 8 * sizeof(T), kind)                                                      \
  __CUDAJIT_FORMAT(stem##1, 1, 8 * sizeof(T), kind)                                                \
  __CUDAJIT_FORMAT(stem##2, 2, 8 * sizeof(T), kind)                                                \
  __CUDAJIT_FORMAT(stem##4, 4, 8 * sizeof(T), kind)
__CUDAJIT_FORMAT(char, 1, 8, Signed)
__CUDAJIT_FORMATS(signed char, char, Signed)
__CUDAJIT_FORMATS(unsigned char, uchar, Unsigned)
__CUDAJIT_FORMATS(short, short, Signed)
__CUDAJIT_FORMATS(unsigned short, ushort, Unsigned)
__CUDAJIT_FORMATS(int, int, Signed)
__CUDAJIT_FORMATS(unsigned, uint, Unsigned)
__CUDAJIT_FORMATS(float, float, Float)
#undef __CUDAJIT_FORMAT
#undef __CUDAJIT_FORMATS
inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
  return cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
  return cudaCreateChannelDesc(16, 16, 0, 0, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
  return cudaCreateChannelDesc(16, 16, 16, 16, cudaChannelFormatKindFloat);
}

// ---- Events and graphs

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *instance, cudaGraph_t graph,
                                        cudaGraphNode_t *, char *, size_t) {
  return cudaGraphInstantiate(instance, graph, 0);
}
inline cudaError_t cudaGraphExecUpdate(cudaGraphExec_t instance, cudaGraph_t graph,
                                       cudaGraphNode_t *node, cudaGraphExecUpdateResult *result) {
  cudaGraphExecUpdateResultInfo outcome = {cudaGraphExecUpdateError, 0, 0};
  cudaError_t error = cudaGraphExecUpdate(instance, graph, &outcome);
  if (node) *node = outcome.errorNode;
  if (result) *result = outcome.result;
  return error;
}

// ---- Kernels

template <class T>
cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **args, size_t shared_bytes = 0,
                             cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void *)kernel, grid, block, args, shared_bytes, stream);
}
template <class T>
cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **args,
                                        size_t shared_bytes = 0, cudaStream_t stream = 0) {
  return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, args, shared_bytes, stream);
}
#if __cplusplus >= 201103L
// The lambda converts each argument to its parameter's type.
template <class... Parameters, class... Arguments>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               Arguments &&...arguments) {
  return [&](Parameters... values) {
    void *args[] = {(void *)__builtin_addressof(values)..., nullptr};
    return cudaLaunchKernelExC(config, (const void *)kernel, args);
  }(static_cast<Arguments &&>(arguments)...);
}
#endif

template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) {
  return cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <class T>
cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
template <class T> cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache preference) {
  return cudaFuncSetCacheConfig((const void *)kernel, preference);
}
template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int threads,
                                                          size_t shared_bytes) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads,
                                                       shared_bytes);
}
template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                threads, shared_bytes, flags);
}

// Finds the largest block with which a multiprocessor runs the most threads.
template <class SharedBytes, class T>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid, int *block, T kernel,
                                                           SharedBytes shared_bytes,
                                                           int limit = 0) {
  cudaFuncAttributes attributes;
  int device = 0, multiprocessors = 0, most = 0;
  cudaError_t error = cudaFuncGetAttributes(&attributes, (const void *)kernel);
  if (!error) error = cudaGetDevice(&device);
  if (!error)
    error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device);
  if (error) return error;
  if (limit <= 0 || limit > attributes.maxThreadsPerBlock) limit = attributes.maxThreadsPerBlock;
  *grid = *block = 0;
  for (int threads = limit; !error && threads > 0; threads = (threads - 1) / 32 * 32) {
    int blocks = 0;
    error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, (const void *)kernel, threads,
                                                          shared_bytes(threads));
    if (blocks * threads > most)
      most = blocks * threads, *block = threads, *grid = blocks * multiprocessors;
  }
  return error;
}

struct __cudajit_fixed_bytes {
  size_t bytes;
  size_t operator()(int) const { return bytes; }
};

template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, T kernel,
                                               size_t shared_bytes = 0, int limit = 0) {
  __cudajit_fixed_bytes fixed = {shared_bytes};
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, block, kernel, fixed, limit);
}

#endif
#endif
