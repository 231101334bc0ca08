// Allocates memory, and remembers what each pointer is, because cudaMemcpyDefault must know.
#include "runtime.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

// A GPU's textures need rows that are aligned to this.
enum { PITCH_ALIGNMENT = 512 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree; // of cj_rt_memory

// Two ranges that overlap count as equal.
static int by_address(const void *first, const void *second) {
  const cj_rt_memory *a = first;
  const cj_rt_memory *b = second;
  if ((uintptr_t)a->start + a->size <= (uintptr_t)b->start) return -1;
  return (uintptr_t)b->start + b->size <= (uintptr_t)a->start;
}

static cj_rt_memory find_range(const void *start, size_t size) {
  pthread_mutex_lock(&lock);
  cj_rt_memory *const *node =
      (cj_rt_memory **)tfind(&(cj_rt_memory){.start = start, .size = size}, &tree, by_address);
  cj_rt_memory found = node ? **node : (cj_rt_memory){0};
  pthread_mutex_unlock(&lock);
  return found;
}

cj_rt_memory cj_rt_find_memory(const void *pointer) { return find_range(pointer, 1); }

cudaError_t cj_rt_add_memory(cj_rt_memory memory) {
  cj_rt_memory *made = malloc(sizeof *made);
  if (!made) return CJ_RT_NO_MEMORY;
  *made = memory;
  if (!made->for_kernels) made->for_kernels = (char *)made->start;
  pthread_mutex_lock(&lock);
  cj_rt_memory **node = (cj_rt_memory **)tsearch(made, &tree, by_address);
  bool is_new = node && *node == made;
  pthread_mutex_unlock(&lock);
  if (!is_new) free(made);
  return node ? cudaSuccess : CJ_RT_NO_MEMORY;
}

// Takes a range out of the table, if it starts there, has that origin, and is or is not the host's.
static cj_rt_memory take(const void *start, unsigned origin, bool on_host) {
  const cj_rt_memory key = {.start = start, .size = 1};
  cj_rt_memory found = {0};
  pthread_mutex_lock(&lock);
  cj_rt_memory **node = (cj_rt_memory **)tfind(&key, &tree, by_address);
  cj_rt_memory *old = node ? *node : NULL;
  if (old && old->start == start && old->origin == origin &&
      (old->type == cudaMemoryTypeHost) == on_host) {
    found = *old;
    tdelete(&key, &tree, by_address);
    free(old);
  }
  pthread_mutex_unlock(&lock);
  return found;
}

void cj_rt_forget_variable(const void *start) { take(start, CJ_RT_VARIABLE, false); }

static cudaError_t give_back(cj_rt_memory old) {
  cudajit_error *(*release)(cudajit_device *, void *) =
      old.origin == CJ_RT_REGISTERED   ? cudajit_unregister_host
      : old.type == cudaMemoryTypeHost ? cudajit_free_pinned
                                       : cudajit_free;
  return cj_rt_check(old.device, release(old.device->device, (void *)old.start));
}

// This searches the addresses from `start` up to `end`.
static void free_range(cj_rt_device *device, const char *start, const char *end) {
  while (start != end) {
    cj_rt_memory found = find_range(start, (uintptr_t)end - (uintptr_t)start);
    if (!found.type) return;
    if (found.device == device && found.origin != CJ_RT_VARIABLE &&
        take(found.start, found.origin, found.type == cudaMemoryTypeHost).type)
      give_back(found);
    free_range(device, start, found.start);
    start = found.start + found.size;
  }
}

void cj_rt_free_all_memory(cj_rt_device *device) {
  free_range(device, NULL, (const char *)UINTPTR_MAX); // NOLINT(performance-no-int-to-ptr)
}

static cudaError_t keep(cj_rt_device *device, cudajit_error *error, void **memory, size_t size,
                        cudaMemoryType type) {
  CJ_RT_TRY(cj_rt_check(device, error));
  const cj_rt_memory made = {*memory, size, type, CJ_RT_ALLOCATED, device, NULL};
  if (!size || !cj_rt_add_memory(made)) return cudaSuccess;
  give_back(made);
  *memory = NULL;
  return cudaErrorMemoryAllocation;
}

cudaError_t cudaMalloc(void **memory, size_t size) {
  CJ_RT_REQUIRE(memory);
  CJ_RT_CURRENT(device);
  return keep(device, cudajit_alloc(device->device, size, memory), memory, size,
              cudaMemoryTypeDevice);
}

cudaError_t cudaMallocManaged(void **memory, size_t size, unsigned flags) {
  CJ_RT_REQUIRE(memory && (flags == cudaMemAttachGlobal || flags == cudaMemAttachHost));
  CJ_RT_CURRENT(device);
  return keep(device, cudajit_alloc_managed(device->device, size, memory), memory, size,
              cudaMemoryTypeManaged);
}

// With unified addressing, all pinned memory is portable and mapped.
cudaError_t cudaHostAlloc(void **memory, size_t size, unsigned flags) {
  CJ_RT_REQUIRE(memory && flags < 2 * cudaHostAllocWriteCombined);
  CJ_RT_CURRENT(device);
  return keep(device, cudajit_alloc_pinned(device->device, size, memory), memory, size,
              cudaMemoryTypeHost);
}

cudaError_t cudaMallocHost(void **memory, size_t size) { return cudaHostAlloc(memory, size, 0); }

cudaError_t cudaMallocAsync(void **memory, size_t size, cudaStream_t stream) {
  CJ_RT_REQUIRE(memory);
  cj_rt_device *device;
  cudajit_stream *own;
  CJ_RT_TRY(cj_rt_stream(stream, &device, &own));
  return keep(device, cudajit_stream_alloc(own, size, memory), memory, size, cudaMemoryTypeDevice);
}

cudaError_t cudaMallocPitch(void **memory, size_t *pitch, size_t row_bytes, size_t rows) {
  CJ_RT_REQUIRE(pitch && row_bytes <= PTRDIFF_MAX);
  *pitch = (row_bytes + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
  size_t size;
  return cudaMalloc(memory, __builtin_mul_overflow(*pitch, rows, &size) ? PTRDIFF_MAX : size);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *memory, cudaExtent extent) {
  size_t rows;
  CJ_RT_REQUIRE(memory && !__builtin_mul_overflow(extent.height, extent.depth, &rows));
  *memory = make_cudaPitchedPtr(NULL, 0, extent.width, extent.height);
  return cudaMallocPitch(&memory->ptr, &memory->pitch, extent.width, rows);
}

static cudaError_t free_either(void *memory, bool on_host) {
  CJ_RT_CURRENT(device);
  // Programs call cudaFree(0) to create the context before they measure time.
  void *context;
  if (!memory)
    return device->is_gpu ? cj_rt_check(device, cudajit_device_native(device->device, &context))
                          : cudaSuccess;
  cj_rt_memory old = take(memory, CJ_RT_ALLOCATED, on_host);
  if (!old.type)
    return cj_rt_fail(cudaErrorInvalidValue, "%p is no allocation of %s memory", memory,
                      on_host ? "pinned" : "device");
  // Freeing waits for the device, and so reports a kernel's fault. A GPU's driver does that itself.
  cudaError_t fault = old.device->is_gpu ? cudaSuccess : cudaDeviceSynchronize();
  cudaError_t error = give_back(old);
  return fault ? fault : error;
}

cudaError_t cudaFree(void *memory) { return free_either(memory, false); }
cudaError_t cudaFreeHost(void *memory) { return free_either(memory, true); }

cudaError_t cudaFreeAsync(void *memory, cudaStream_t stream) {
  cj_rt_device *device;
  cudajit_stream *own;
  CJ_RT_TRY(cj_rt_stream(stream, &device, &own));
  if (!memory) return cudaSuccess;
  cj_rt_memory old = take(memory, CJ_RT_ALLOCATED, false);
  if (!old.type)
    return cj_rt_fail(cudaErrorInvalidValue, "%p is no allocation of device memory", memory);
  cudaError_t error = cj_rt_check(device, cudajit_stream_free(own, memory));
  if (error) cj_rt_add_memory(old);
  return error;
}

cudaError_t cudaHostRegister(void *memory, size_t size, unsigned flags) {
  CJ_RT_REQUIRE(memory && size && !(flags & cudaHostRegisterIoMemory));
  CJ_RT_CURRENT(device);
  if (find_range(memory, size).type)
    return cj_rt_fail(cudaErrorHostMemoryAlreadyRegistered, "at %p", memory);
  void *for_kernels;
  CJ_RT_TRY(cj_rt_check(device, cudajit_register_host(device->device, memory, size, &for_kernels)));
  const cj_rt_memory made = {memory,           size,   cudaMemoryTypeHost,
                             CJ_RT_REGISTERED, device, for_kernels};
  cudaError_t error = cj_rt_add_memory(made);
  if (error) give_back(made);
  return error;
}

cudaError_t cudaHostUnregister(void *memory) {
  cj_rt_memory old = take(memory, CJ_RT_REGISTERED, true);
  return old.type ? give_back(old) : cj_rt_fail(cudaErrorHostMemoryNotRegistered, "at %p", memory);
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *memory) {
  CJ_RT_REQUIRE(attributes);
  cj_rt_memory found = cj_rt_find_memory(memory);
  *attributes = (cudaPointerAttributes){
      .type = found.type,
      .device = found.type ? found.device->number : cudaInvalidDeviceId,
      .devicePointer = found.type ? found.for_kernels + ((const char *)memory - found.start) : NULL,
      .hostPointer = found.type == cudaMemoryTypeDevice ? NULL : (void *)memory};
  return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **for_kernels, void *memory, unsigned flags) {
  CJ_RT_REQUIRE(for_kernels && !flags);
  cudaPointerAttributes attributes;
  CJ_RT_TRY(cudaPointerGetAttributes(&attributes, memory));
  if (attributes.type != cudaMemoryTypeHost && attributes.type != cudaMemoryTypeManaged)
    return cj_rt_fail(cudaErrorInvalidValue, "%p is not in pinned or registered memory", memory);
  *for_kernels = attributes.devicePointer;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *unused, size_t *total) {
  CJ_RT_CURRENT(device);
  uint64_t bytes;
  CJ_RT_TRY(cj_rt_check(device, cudajit_device_unused_memory(device->device, &bytes)));
  if (unused) *unused = bytes;
  if (total) *total = device->info->memory_bytes;
  return cudaSuccess;
}
