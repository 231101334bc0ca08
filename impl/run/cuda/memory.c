// Allocates, copies and describes a GPU's memory.
#include "base/error.h"
#include "run/cuda/cuda.h"

#include <stdio.h>
#include <string.h>

cudajit_error *cj_cuda_unused_memory(cudajit_device *device, uint64_t *bytes) {
  CJ_NEED(cuMemGetInfo_v2);
  size_t unused = 0;
  size_t total = 0;
  CJ_TRY(CJ_CALL(device, "ask for the free memory", cuMemGetInfo_v2(&unused, &total)));
  *bytes = unused;
  return NULL;
}

static cudajit_error *check_allocation(int result, size_t size, const char *kind, void **memory) {
  if (!result) return NULL;
  *memory = NULL;
  char action[80];
  snprintf(action, sizeof action, "allocate %zu bytes of %s memory", size, kind);
  return cj_driver_check(result, action, NULL);
}

cudajit_error *cj_cuda_alloc(cudajit_device *device, cj_memory_kind kind, size_t size,
                             void **memory) {
  enum { FOR_ALL_STREAMS = 1 };
  if (kind == CJ_MANAGED_MEMORY) {
    CJ_NEED(cuMemAllocManaged);
    int result = CJ_IN_CONTEXT(device, cj_cu.cuMemAllocManaged(memory, size, FOR_ALL_STREAMS));
    return check_allocation(result, size, "managed", memory);
  }
  bool pinned = kind == CJ_PINNED_MEMORY;
  int result = CJ_IN_CONTEXT(device, pinned ? cj_cu.cuMemAllocHost_v2(memory, size)
                                            : cj_cu.cuMemAlloc_v2(memory, size));
  return check_allocation(result, size, pinned ? "pinned" : "device", memory);
}

cudajit_error *cj_cuda_free(cudajit_device *device, bool pinned, void *memory) {
  return pinned ? CJ_CALL(device, "free pinned memory", cuMemFreeHost(memory))
                : CJ_CALL(device, "free device memory", cuMemFree_v2(memory));
}

cudajit_error *cj_cuda_stream_alloc(cudajit_stream *stream, size_t size, void **memory) {
  CJ_NEED(cuMemAllocAsync);
  int result = CJ_IN_CONTEXT(stream->device, cj_cu.cuMemAllocAsync(memory, size, stream->native));
  return check_allocation(result, size, "device", memory);
}

cudajit_error *cj_cuda_stream_free(cudajit_stream *stream, void *memory) {
  CJ_NEED(cuMemFreeAsync);
  return CJ_CALL(stream->device, "free device memory", cuMemFreeAsync(memory, stream->native));
}

cudajit_error *cj_cuda_register(cudajit_device *device, void *memory, size_t size,
                                void **for_kernels) {
  enum { FOR_ALL_CONTEXTS = 1, MAP_FOR_KERNELS = 2 };
  CJ_NEED(cuMemHostRegister_v2);
  CJ_NEED(cuMemHostGetDevicePointer_v2);
  CJ_NEED(cuMemHostUnregister);
  CJ_TRY(CJ_CALL(device, "register the host's memory",
                 cuMemHostRegister_v2(memory, size, FOR_ALL_CONTEXTS | MAP_FOR_KERNELS)));
  cudajit_error *error = CJ_CALL(device, "map the host's memory",
                                 cuMemHostGetDevicePointer_v2(for_kernels, memory, 0));
  if (error) cudajit_error_free(cj_cuda_unregister(device, memory));
  return error;
}

cudajit_error *cj_cuda_unregister(cudajit_device *device, void *memory) {
  CJ_NEED(cuMemHostUnregister);
  return CJ_CALL(device, "unregister the host's memory", cuMemHostUnregister(memory));
}

// A copy to or from the host waits for the stream, unless the host's memory is pinned.
static int queue_transfer(cudajit_device *device, const cj_transfer *what, void *stream) {
  void *to = what->to;
  switch (what->kind) {
  case CJ_UPLOAD:
    return CJ_IN_CONTEXT(device, cj_cu.cuMemcpyHtoDAsync_v2(to, what->from, what->size, stream));
  case CJ_DOWNLOAD:
    return CJ_IN_CONTEXT(device, cj_cu.cuMemcpyDtoHAsync_v2(to, what->from, what->size, stream));
  case CJ_COPY:
    return CJ_QUEUE_IN_CONTEXT(device, cuMemcpyDtoDAsync_v2(to, what->from, what->size, stream));
  case CJ_FILL:
    break;
  }
  return CJ_QUEUE_IN_CONTEXT(device, cuMemsetD8Async(to, what->byte, what->size, stream));
}

cudajit_error *cj_cuda_transfer(cudajit_device *device, const cj_transfer *what, void *stream) {
  int result = queue_transfer(device, what, stream);
  return cj_driver_check(result, what->kind == CJ_FILL ? "fill memory" : "copy memory",
                         result == CU_INVALID_VALUE
                             ? "Check that the device's side lies within one allocation"
                             : NULL);
}

static cj_cuda_place place(bool on_device, const void *memory, size_t pitch, size_t height) {
  return (cj_cuda_place){.where = on_device ? CJ_IN_DEVICE : CJ_IN_HOST,
                         .host = on_device ? NULL : memory,
                         .device = on_device ? memory : NULL,
                         .pitch = pitch,
                         .height = height};
}

cudajit_error *cj_cuda_copy_region(cudajit_device *device, const cudajit_region_desc *region,
                                   void *stream) {
  cudajit_device *to = region->to_device;
  cudajit_device *from = region->from_device;
  // A single row may be longer than the largest pitch. With unified addressing, the driver finds
  // the device of each pointer itself.
  if (region->rows == 1 && region->slices == 1)
    return cj_cuda_transfer(device,
                            &(cj_transfer){!from ? CJ_UPLOAD
                                           : to  ? CJ_COPY
                                                 : CJ_DOWNLOAD,
                                           region->to, region->from, 0, region->row_bytes},
                            stream);
  cj_cuda_box_copy copy = {place(from, region->from, region->from_pitch, region->from_slice_rows),
                           place(to, region->to, region->to_pitch, region->to_slice_rows),
                           region->row_bytes, region->rows, region->slices};
  void *contexts[2] = {NULL, NULL};
  if (to && from) {
    CJ_TRY(cj_cuda_native(from, &contexts[0]));
    CJ_TRY(cj_cuda_native(to, &contexts[1]));
  }
  if (contexts[0] == contexts[1])
    return CJ_CALL(device, "copy the region", cuMemcpy3DAsync_v2(&copy, stream));
  CJ_NEED(cuMemcpy3DPeerAsync);
  copy.from.context = contexts[0];
  copy.to.context = contexts[1];
  return CJ_CALL(device, "copy the region", cuMemcpy3DPeerAsync(&copy, stream));
}

// For memory that the host has mapped in pieces, the range is the whole reservation.
bool cj_cuda_overruns(cudajit_device *device, const void *memory, size_t size) {
  static const int range_start_and_size[] = {11, 12};
  uintptr_t start = 0;
  size_t whole = 0;
  void *answers[] = {&start, &whole};
  if (!cj_cu.cuPointerGetAttributes ||
      CJ_IN_CONTEXT(device, cj_cu.cuPointerGetAttributes(2, range_start_and_size, answers, memory)))
    return false;
  uintptr_t offset = (uintptr_t)memory - start;
  return start && offset < whole && size > whole - offset;
}

cudajit_error *cj_cuda_tensor_map(cudajit_device *device, const cudajit_tensor_desc *desc,
                                  unsigned rank, void *map) {
  // These are the values of CUtensorMapDataType, which has no small signed types.
  static const int types[] = {
      [CUDAJIT_FORMAT_U8] = 0,  [CUDAJIT_FORMAT_I8] = 0,  [CUDAJIT_FORMAT_U16] = 1,
      [CUDAJIT_FORMAT_I16] = 1, [CUDAJIT_FORMAT_U32] = 2, [CUDAJIT_FORMAT_I32] = 3,
      [CUDAJIT_FORMAT_U64] = 4, [CUDAJIT_FORMAT_I64] = 5, [CUDAJIT_FORMAT_F16] = 6,
      [CUDAJIT_FORMAT_F32] = 7, [CUDAJIT_FORMAT_F64] = 8, [CUDAJIT_FORMAT_BF16] = 9};
  CJ_NEED(cuTensorMapEncodeTiled);
  // The driver numbers the swizzles from 32 bytes on, and the fetches from 64 bytes on.
  int swizzle = desc->swizzle_bytes ? __builtin_ctz(desc->swizzle_bytes) - 4 : 0;
  int prefetch = desc->prefetch_bytes ? __builtin_ctz(desc->prefetch_bytes) - 5 : 0;
  _Alignas(CUDAJIT_TENSOR_MAP_BYTES) char aligned[CUDAJIT_TENSOR_MAP_BYTES] = {0};
  CJ_TRY(CJ_CALL(device, "make the tensor map",
                 cuTensorMapEncodeTiled(aligned, types[desc->format], rank, desc->memory,
                                        desc->size, desc->pitch, desc->box, desc->step, 0, swizzle,
                                        prefetch, desc->fill_with_nan != 0)));
  memcpy(map, aligned, sizeof aligned);
  return NULL;
}
