// The calls that only tune a GPU. On another device they do nothing.
#include "runtime.h"

// ---- Managed memory

static cudaError_t give_hint(const char *name, const void *memory, size_t size,
                             cudaMemLocation place, const cudaMemoryAdvise *advice,
                             cudaStream_t stream) {
  cj_rt_device *device;
  cudajit_stream *own;
  CJ_RT_TRY(cj_rt_stream(stream, &device, &own));
  if (!device->is_gpu) return cudaSuccess;
  int ordinal = cudaCpuDeviceId;
  if (place.type == cudaMemLocationTypeDevice) {
    const cj_rt_device *target = cj_rt_device_at(place.id);
    if (!target) return cudaPeekAtLastError();
    ordinal = cj_rt_ordinal(target);
  }
  if (advice)
    return CJ_RT_DRIVER(device, name, (uintptr_t)memory, size, *advice, (uintptr_t)ordinal);
  return CJ_RT_DRIVER(device, name, (uintptr_t)memory, size, (uintptr_t)ordinal,
                      (uintptr_t)cudajit_stream_native(own));
}

cudaError_t cudaMemPrefetchAsync(const void *memory, size_t size, cudaMemLocation to,
                                 unsigned flags, cudaStream_t stream) {
  CJ_RT_REQUIRE(!flags);
  return give_hint("cuMemPrefetchAsync", memory, size, to, NULL, stream);
}

cudaError_t cudaMemAdvise(const void *memory, size_t size, cudaMemoryAdvise advice,
                          cudaMemLocation place) {
  return give_hint("cuMemAdvise", memory, size, place, &advice, NULL);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *memory, size_t size,
                                     unsigned flags) {
  cj_rt_device *device;
  cudajit_stream *own;
  CJ_RT_TRY(cj_rt_stream(stream, &device, &own));
  if (!device->is_gpu) return cudaSuccess;
  return CJ_RT_DRIVER(device, "cuStreamAttachMemAsync", (uintptr_t)cudajit_stream_native(own),
                      (uintptr_t)memory, size, flags);
}

// ---- The cache

// The run-time API numbers and lays out these attributes as the driver does.
cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue *value) {
  CJ_RT_REQUIRE(value);
  cj_rt_device *device;
  cudajit_stream *own;
  CJ_RT_TRY(cj_rt_stream(stream, &device, &own));
  if (!device->is_gpu) return cudaSuccess;
  return CJ_RT_DRIVER(device, "cuStreamSetAttribute", (uintptr_t)cudajit_stream_native(own),
                      attribute, (uintptr_t)value);
}

cudaError_t cudaCtxResetPersistingL2Cache(void) {
  CJ_RT_CURRENT(device);
  return device->is_gpu ? CJ_RT_DRIVER(device, "cuCtxResetPersistingL2Cache", 0) : cudaSuccess;
}

// ---- The pool that cudaMallocAsync takes from. Its handle is the device.

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  CJ_RT_REQUIRE(pool);
  *pool = (cudaMemPool_t)cj_rt_device_at(device);
  return *pool ? cudaSuccess : cudaPeekAtLastError();
}

static cudaError_t call_on_pool(cudaMemPool_t pool, const char *name, uintptr_t first,
                                uintptr_t second) {
  CJ_RT_REQUIRE(pool);
  cj_rt_device *device = (cj_rt_device *)pool;
  if (!device->is_gpu) return cudaSuccess;
  void *native = NULL;
  CJ_RT_TRY(CJ_RT_DRIVER(device, "cuDeviceGetDefaultMemPool", (uintptr_t)&native,
                         (uintptr_t)cj_rt_ordinal(device)));
  return CJ_RT_DRIVER(device, name, (uintptr_t)native, first, second);
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  return call_on_pool(pool, "cuMemPoolSetAttribute", attribute, (uintptr_t)value);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t bytes) {
  return call_on_pool(pool, "cuMemPoolTrimTo", bytes, 0);
}
