// Allocates, frees, copies and fills device memory.
#include "base/error.h"
#include "run/graph.h"

cudajit_error *cudajit_alloc(cudajit_device *device, size_t size, void **memory) {
  CJ_RESULT(memory);
  CJ_REQUIRE(device);
  return size ? device->backend->alloc(device, CJ_DEVICE_MEMORY, size, memory) : NULL;
}

cudajit_error *cudajit_alloc_pinned(cudajit_device *device, size_t size, void **memory) {
  CJ_RESULT(memory);
  CJ_REQUIRE(device);
  return size ? device->backend->alloc(device, CJ_PINNED_MEMORY, size, memory) : NULL;
}

cudajit_error *cudajit_alloc_managed(cudajit_device *device, size_t size, void **memory) {
  CJ_RESULT(memory);
  CJ_REQUIRE(device);
  return size ? device->backend->alloc(device, CJ_MANAGED_MEMORY, size, memory) : NULL;
}

cudajit_error *cudajit_free(cudajit_device *device, void *memory) {
  if (!memory) return NULL;
  CJ_REQUIRE(device);
  return device->backend->free(device, false, memory);
}

cudajit_error *cudajit_free_pinned(cudajit_device *device, void *memory) {
  if (!memory) return NULL;
  CJ_REQUIRE(device);
  return device->backend->free(device, true, memory);
}

cudajit_error *cudajit_stream_alloc(cudajit_stream *stream, size_t size, void **memory) {
  CJ_RESULT(memory);
  CJ_REQUIRE(stream);
  CJ_TRY(cj_refuse_capture(stream, "allocate memory"));
  const cj_backend *backend = stream->device->backend;
  return size && backend->stream_alloc ? backend->stream_alloc(stream, size, memory)
                                       : cudajit_alloc(stream->device, size, memory);
}

cudajit_error *cudajit_stream_free(cudajit_stream *stream, void *memory) {
  if (!memory) return NULL;
  CJ_REQUIRE(stream);
  CJ_TRY(cj_refuse_capture(stream, "free memory"));
  const cj_backend *backend = stream->device->backend;
  return backend->stream_free ? backend->stream_free(stream, memory)
                              : cudajit_free(stream->device, memory);
}

static cudajit_error *need_registering(const cudajit_device *device) {
  if (device->backend->register_host) return NULL;
  return cj_error(CUDAJIT_ERROR_UNSUPPORTED,
                  "%s cannot use memory that the host allocated; use cudajit_alloc_pinned",
                  device->id);
}

cudajit_error *cudajit_register_host(cudajit_device *device, void *memory, size_t size,
                                     void **for_kernels) {
  if (for_kernels) *for_kernels = NULL;
  CJ_REQUIRE(device);
  CJ_REQUIRE(memory);
  CJ_TRY(need_registering(device));
  if (!size || size > UINTPTR_MAX - (uintptr_t)memory)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: size is %zu", __func__, size);
  void *address = NULL;
  CJ_TRY(device->backend->register_host(device, memory, size, &address));
  if (for_kernels) *for_kernels = address;
  return NULL;
}

cudajit_error *cudajit_unregister_host(cudajit_device *device, void *memory) {
  if (!memory) return NULL;
  CJ_REQUIRE(device);
  CJ_TRY(need_registering(device));
  return device->backend->unregister_host(device, memory);
}

static cudajit_error *transfer(const char *caller, cudajit_device *device, cj_transfer what,
                               cudajit_stream *stream) {
  if (!device) return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: device is NULL", caller);
  if (!what.size) return NULL;
  if (!what.to || (!what.from && what.kind != CJ_FILL))
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: %s is NULL", caller,
                    what.to ? "from" : "to");
  void *native;
  CJ_TRY(cj_stream_on(device, stream, &native));
  CJ_TRY(cj_queue(device, stream, native, &(cj_step){CJ_STEP_TRANSFER, .transfer = what}));
  return stream ? NULL : device->backend->stream_synchronize(device, NULL);
}

cudajit_error *cudajit_upload(cudajit_device *device, void *to, const void *from, size_t size,
                              cudajit_stream *stream) {
  return transfer(__func__, device, (cj_transfer){CJ_UPLOAD, to, from, 0, size}, stream);
}

cudajit_error *cudajit_download(cudajit_device *device, void *to, const void *from, size_t size,
                                cudajit_stream *stream) {
  return transfer(__func__, device, (cj_transfer){CJ_DOWNLOAD, to, from, 0, size}, stream);
}

cudajit_error *cudajit_copy(cudajit_device *device, void *to, const void *from, size_t size,
                            cudajit_stream *stream) {
  return transfer(__func__, device, (cj_transfer){CJ_COPY, to, from, 0, size}, stream);
}

cudajit_error *cudajit_fill(cudajit_device *device, void *to, uint8_t byte, size_t size,
                            cudajit_stream *stream) {
  return transfer(__func__, device, (cj_transfer){CJ_FILL, to, NULL, byte, size}, stream);
}
