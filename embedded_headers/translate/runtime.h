#pragma once
// The calls of CUDA's run time that a translated program can make. The numbers are CUDA's.
#define CUDART_VERSION 13000

typedef enum cudaError {
  cudaSuccess = 0,
  cudaErrorInvalidValue = 1,
  cudaErrorMemoryAllocation = 2,
  cudaErrorInvalidConfiguration = 9,
  cudaErrorNoDevice = 100,
  cudaErrorInvalidDevice = 101,
  cudaErrorNotReady = 600,
  cudaErrorLaunchFailure = 719,
  cudaErrorNotSupported = 801,
  cudaErrorUnknown = 999
} cudaError_t;
enum cudaMemcpyKind {
  cudaMemcpyHostToHost,
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
enum cudaDeviceAttr {
  cudaDevAttrMaxThreadsPerBlock = 1,
  cudaDevAttrMaxSharedMemoryPerBlock = 8,
  cudaDevAttrWarpSize = 10,
  cudaDevAttrMultiProcessorCount = 16,
  cudaDevAttrComputeCapabilityMajor = 75,
  cudaDevAttrComputeCapabilityMinor = 76
};
enum cudaFuncCache { cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1 };
enum {
  cudaHostAllocDefault = 0,
  cudaStreamDefault = 0,
  cudaStreamNonBlocking = 1,
  cudaEventDefault = 0,
  cudaEventBlockingSync = 1,
  cudaEventDisableTiming = 2
};
typedef struct cudajit_stream *cudaStream_t;
typedef struct cudajit_event *cudaEvent_t;

struct cudaDeviceProp {
  char name[256];
  size_t totalGlobalMem, sharedMemPerBlock, totalConstMem;
  int warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], major, minor,
      multiProcessorCount;
};

inline cudaError_t cudaGetLastError(), cudaPeekAtLastError();
inline const char *cudaGetErrorName(cudaError_t), *cudaGetErrorString(cudaError_t);

inline cudaError_t cudaGetDeviceCount(int *), cudaGetDevice(int *), cudaSetDevice(int);
inline cudaError_t cudaGetDeviceProperties(cudaDeviceProp *, int);
inline cudaError_t cudaDeviceGetAttribute(int *, cudaDeviceAttr, int);
inline cudaError_t cudaDeviceSynchronize(), cudaThreadSynchronize(), cudaDeviceReset();

inline cudaError_t cuda_allocate(void **, size_t, bool pinned), cudaFree(void *),
    cudaFreeHost(void *);
inline cudaError_t cudaMemcpy(void *, const void *, size_t, cudaMemcpyKind);
inline cudaError_t cudaMemcpyAsync(void *, const void *, size_t, cudaMemcpyKind, cudaStream_t = 0);
inline cudaError_t cudaMemcpy2D(void *, size_t, const void *, size_t, size_t, size_t,
                                cudaMemcpyKind);
inline cudaError_t cudaMemset(void *, int, size_t),
    cudaMemsetAsync(void *, int, size_t, cudaStream_t = 0);

inline cudaError_t cudaStreamCreate(cudaStream_t *),
    cudaStreamCreateWithFlags(cudaStream_t *, unsigned);
inline cudaError_t cudaStreamSynchronize(cudaStream_t), cudaStreamDestroy(cudaStream_t);
inline cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0);
inline cudaError_t cudaEventCreate(cudaEvent_t *),
    cudaEventCreateWithFlags(cudaEvent_t *, unsigned);
inline cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0), cudaEventDestroy(cudaEvent_t);
inline cudaError_t cudaEventSynchronize(cudaEvent_t), cudaEventQuery(cudaEvent_t);
inline cudaError_t cudaEventElapsedTime(float *, cudaEvent_t, cudaEvent_t);

template <class T> cudaError_t cudaMalloc(T **memory, size_t size) {
  return cuda_allocate((void **)memory, size, false);
}
template <class T> cudaError_t cudaMallocHost(T **memory, size_t size) {
  return cuda_allocate((void **)memory, size, true);
}
template <class T> cudaError_t cudaHostAlloc(T **memory, size_t size, unsigned) {
  return cudaMallocHost(memory, size);
}
// Pinned memory stands in for managed memory. A device that cannot reach it refuses the launch.
template <class T> cudaError_t cudaMallocManaged(T **memory, size_t size) {
  return cudaMallocHost(memory, size);
}
template <class T>
cudaError_t cudaMallocPitch(T **memory, size_t *pitch, size_t width, size_t height) {
  *pitch = (width + 255) / 256 * 256;
  return cudaMalloc(memory, *pitch * height);
}
template <class Kernel> cudaError_t cudaFuncSetCacheConfig(Kernel, cudaFuncCache) {
  return cudaSuccess;
}

// A __device__ or __constant__ variable stays on the host, as the initial value of its device copy.
struct cuda_variable {
  const void *host;
  size_t size;
};
template <class T> cuda_variable cuda_symbol(const T &variable) {
  return cuda_variable{(const void *)&variable, sizeof variable};
}
inline cudaError_t cuda_find(cuda_variable, size_t offset, size_t size, void **memory);

template <class T> cudaError_t cudaGetSymbolAddress(void **memory, const T &symbol) {
  return cuda_find(cuda_symbol(symbol), 0, 0, memory);
}
template <class T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  void *to;
  cudaError_t error = cuda_find(cuda_symbol(symbol), offset, size, &to);
  return error ? error : cudaMemcpy(to, from, size, kind);
}
template <class T>
cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  void *from;
  cudaError_t error = cuda_find(cuda_symbol(symbol), offset, size, &from);
  return error ? error : cudaMemcpy(to, from, size, kind);
}

// CUDA has these on the host too.
template <class A, class B> auto min(A a, B b) -> decltype(+a + b) {
  return b < a || a != a ? b : a;
}
template <class A, class B> auto max(A a, B b) -> decltype(+a + b) {
  return b > a || a != a ? b : a;
}
