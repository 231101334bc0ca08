// CCCL's file of this name loads NVIDIA's driver and calls it. This one has the functions that CUB,
// Thrust and libcu++'s streams, events and devices need, on top of the run-time API, so that they
// work on the CPU too. A device's context is its number plus one.
#pragma once

#include <cuda/std/detail/__config>

#include <cuda.h>
#include <cuda/std/__exception/cuda_error.h>
#include <cuda/std/__internal/namespaces.h>
#include <cuda_runtime.h>

typedef cudaMemLocation CUmemLocation;
constexpr cudaMemLocationType CU_MEM_LOCATION_TYPE_HOST = cudaMemLocationTypeHost,
                              CU_MEM_LOCATION_TYPE_DEVICE = cudaMemLocationTypeDevice;
constexpr cudaMemAccessFlags CU_MEM_ACCESS_FLAGS_PROT_READ = cudaMemAccessFlagsProtRead;
enum CUpointer_attribute {
  CU_POINTER_ATTRIBUTE_MEMORY_TYPE = 2,
  CU_POINTER_ATTRIBUTE_IS_MANAGED = 8,
  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL = 9,
  CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE = 17
};

_CCCL_BEGIN_NAMESPACE_CUDA_DRIVER

inline void __check(cudaError_t __error) {
  if (__error) ::cuda::__throw_cuda_error(__error, "a call of the run-time API failed");
}

// Defines a function that returns what the call writes to `__result`.
#define __CUDAJIT_GETTER(Result, name, parameters, call)                                           \
  inline Result name parameters {                                                                  \
    Result __result{};                                                                             \
    __check(call);                                                                                 \
    return __result;                                                                               \
  }

// ---- Devices and contexts

inline CUdevice __deviceGet(int __number) { return __number; }
inline int __cudevice_to_ordinal(CUdevice __device) { return __device; }
__CUDAJIT_GETTER(int, __deviceGetCount, (), cudaGetDeviceCount(&__result))
__CUDAJIT_GETTER(CUdevice, __ctxGetDevice, (), cudaGetDevice(&__result))
__CUDAJIT_GETTER(int, __deviceGetAttribute, (CUdevice_attribute __which, CUdevice __device),
                 cudaDeviceGetAttribute(&__result, (cudaDeviceAttr)__which, __device))
__CUDAJIT_GETTER(int, __deviceCanAccessPeer, (CUdevice __device, CUdevice __peer),
                 cudaDeviceCanAccessPeer(&__result, __device, __peer))

inline void __deviceGetName(char *__name, int __size, int __number) {
  cudaDeviceProp __properties;
  __check(cudaGetDeviceProperties(&__properties, __number));
  snprintf(__name, __size, "%s", __properties.name);
}

inline CUcontext __primaryCtxRetain(CUdevice __device) { return (CUcontext)(size_t)(__device + 1); }
inline cudaError_t __primaryCtxReleaseNoThrow(CUdevice) { return cudaSuccess; }

// The devices that were current before, with four bits for each.
inline thread_local unsigned long long __pushed_devices;
inline void __ctxPush(CUcontext __context) {
  __pushed_devices = __pushed_devices << 4 | __ctxGetDevice();
  __check(cudaSetDevice((int)(size_t)__context - 1));
}
inline void __ctxPop() {
  __check(cudaSetDevice(__pushed_devices & 15));
  __pushed_devices >>= 4;
}

// ---- Streams and events

__CUDAJIT_GETTER(CUstream, __streamCreateWithPriority, (unsigned __flags, int __priority),
                 cudaStreamCreateWithPriority(&__result, __flags, __priority))
__CUDAJIT_GETTER(int, __streamGetPriority, (CUstream __stream),
                 cudaStreamGetPriority(__stream, &__result))
__CUDAJIT_GETTER(CUdevice, __streamGetDevice, (CUstream __stream),
                 cudaStreamGetDevice(__stream, &__result))
inline CUcontext __streamGetCtx(CUstream __stream) {
  return __primaryCtxRetain(__streamGetDevice(__stream));
}
inline unsigned long long __streamGetId(CUstream __stream) {
  return (size_t)(__stream ? __stream : cudaStreamLegacy);
}
inline void __streamSynchronize(CUstream __stream) { __check(cudaStreamSynchronize(__stream)); }
inline void __streamWaitEvent(CUstream __stream, CUevent __event) {
  __check(cudaStreamWaitEvent(__stream, __event));
}
inline cudaError_t __streamQueryNoThrow(CUstream __stream) { return cudaStreamQuery(__stream); }
inline cudaError_t __streamDestroyNoThrow(CUstream __stream) { return cudaStreamDestroy(__stream); }

__CUDAJIT_GETTER(CUevent, __eventCreate, (unsigned __flags),
                 cudaEventCreateWithFlags(&__result, __flags))
__CUDAJIT_GETTER(float, __eventElapsedTime, (CUevent __start, CUevent __end),
                 cudaEventElapsedTime(&__result, __start, __end))
inline void __eventRecord(CUevent __event, CUstream __stream) {
  __check(cudaEventRecord(__event, __stream));
}
inline void __eventSynchronize(CUevent __event) { __check(cudaEventSynchronize(__event)); }
inline cudaError_t __eventQueryNoThrow(CUevent __event) { return cudaEventQuery(__event); }
inline cudaError_t __eventDestroyNoThrow(CUevent __event) { return cudaEventDestroy(__event); }

#undef __CUDAJIT_GETTER

// ---- Pointers. No memory comes from a pool of the program's.

inline unsigned __mempoolGetAccess(CUmemoryPool, CUmemLocation *) {
  return cudaMemAccessFlagsProtNone;
}

template <size_t _Count>
cudaError_t __pointerGetAttributesNoThrow(CUpointer_attribute (&__which)[_Count],
                                          void *(&__results)[_Count], const void *__pointer) {
  cudaPointerAttributes __found;
  if (cudaError_t __error = cudaPointerGetAttributes(&__found, __pointer)) return __error;
  const int __is_managed = __found.type == cudaMemoryTypeManaged;
  for (size_t __i = 0; __i < _Count; __i++)
    if (__which[__i] == CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE)
      *(CUmemoryPool *)__results[__i] = nullptr;
    else if (__which[__i] == CU_POINTER_ATTRIBUTE_IS_MANAGED) *(int *)__results[__i] = __is_managed;
    else if (__which[__i] == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
      *(int *)__results[__i] = __found.device;
    else
      *(CUmemorytype *)__results[__i] =
          __is_managed ? CU_MEMORYTYPE_DEVICE : (CUmemorytype)__found.type;
  return cudaSuccess;
}

// Like the driver's function for one attribute, this fails for a pointer that CUDA does not know.
template <CUpointer_attribute _Which, class _Result>
cudaError_t __pointerGetAttributeNoThrow(_Result &__result, const void *__pointer) {
  cudaPointerAttributes __found;
  if (cudaError_t __error = cudaPointerGetAttributes(&__found, __pointer)) return __error;
  if (!__found.type) return cudaErrorInvalidValue;
  const bool __is_managed = __found.type == cudaMemoryTypeManaged;
  __result = (_Result)(_Which == CU_POINTER_ATTRIBUTE_IS_MANAGED ? __is_managed
                       : __is_managed                            ? (int)CU_MEMORYTYPE_DEVICE
                                                                 : (int)__found.type);
  return cudaSuccess;
}

_CCCL_END_NAMESPACE_CUDA_DRIVER
