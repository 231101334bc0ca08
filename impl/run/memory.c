// Allocates, frees, copies and fills device memory.
#include "base/error.h"
#include "run/backend.h"

cudajit_error *cudajit_alloc(cudajit_device *device, size_t size, void **memory) {
  CJ_RESULT(memory);
  CJ_REQUIRE(device);
  return size ? device->backend->alloc(device, false, size, memory) : NULL;
}

cudajit_error *cudajit_alloc_pinned(cudajit_device *device, size_t size, void **memory) {
  CJ_RESULT(memory);
  CJ_REQUIRE(device);
  return size ? device->backend->alloc(device, true, size, memory) : NULL;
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

static cudajit_error *transfer(const char *caller, cudajit_device *device, cj_transfer what,
                               const cudajit_stream *stream) {
  if (!device) return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: device is NULL", caller);
  if (!what.size) return NULL;
  if (!what.to || (!what.from && what.kind != CJ_FILL))
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: %s is NULL", caller,
                    what.to ? "from" : "to");
  void *native;
  CJ_TRY(cj_stream_on(device, stream, &native));
  CJ_TRY(device->backend->transfer(device, &what, native));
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
