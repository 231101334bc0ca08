// Opens and counts devices, and chooses the back end for each.
#include "base/error.h"
#include "base/os/float_mode.h"
#include "run/backend.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const cj_backend *const backends[] = {
    &cj_cuda_backend,
#ifdef CJ_WITH_CPU
    &cj_cpu_backend,
#endif
#ifdef CJ_WITH_OPENCL
    &cj_opencl_backend,
#endif
};

// The kind is the first `length` bytes of the id.
static cudajit_error *find_backend(const char *id, size_t length, const cj_backend **backend) {
  for (size_t i = 0; i < CJ_COUNT(backends); i++) {
    *backend = backends[i];
    if (strlen(backends[i]->kind) == length && strncmp(id, backends[i]->kind, length) == 0)
      return NULL;
  }
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                  "'%s' names no kind of device; this build has cuda, %sopencl", id,
                  CJ_COUNT(backends) > 2 ? "cpu, " : "");
}

// The first count loads the driver, whose threads inherit this thread's floating-point mode.
static cudajit_error *count_devices(const cj_backend *backend, size_t *count) {
  cj_float_mode hosts_mode = cj_use_default_float_mode();
  cudajit_error *error = backend->count(count);
  cj_set_float_mode(hosts_mode);
  return error;
}

cudajit_error *cudajit_device_count(const char *kind, size_t *count) {
  CJ_RESULT(count);
  CJ_REQUIRE(kind);
  const cj_backend *backend;
  CJ_TRY(find_backend(kind, strlen(kind), &backend));
  return count_devices(backend, count);
}

// Completes a device that its back end has opened, or frees it if that failed.
static cudajit_error *finish_opening(cudajit_error *error, cudajit_device *made,
                                     const cj_backend *backend, size_t index,
                                     cudajit_device **device) {
  if (error) {
    free(made);
    return error;
  }
  made->backend = backend;
  atomic_init(&made->references, 1);
  snprintf(made->id, sizeof made->id, "%s:%zu", backend->kind, index);
  made->info.id = made->id;
  made->info.name = made->name;
  made->info.target = made->target;
  *device = made;
  return NULL;
}

// If there is no device at all, this returns the first kind, so that opening it reports why.
static const char *first_kind_present(void) {
  for (size_t i = 0; i < CJ_COUNT(backends); i++) {
    size_t count = 0;
    cudajit_error_free(count_devices(backends[i], &count));
    if (count) return backends[i]->kind;
  }
  return backends[0]->kind;
}

cudajit_error *cudajit_device_open(const char *id, cudajit_device **device) {
  CJ_RESULT(device);
  if (!id) id = backends[0]->kind;
  if (strcmp(id, "any") == 0) id = first_kind_present();
  size_t length = strcspn(id, ":");
  const cj_backend *backend;
  CJ_TRY(find_backend(id, length, &backend));

  const char *number = id[length] ? id + length + 1 : "0";
  if (!*number || number[strspn(number, "0123456789")])
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "'%s' is no device id; write it like %s:0", id,
                    backend->kind);
  size_t index = strtoul(number, NULL, 10);
  size_t count;
  CJ_TRY(count_devices(backend, &count));
  if (index >= count)
    return cj_error(CUDAJIT_ERROR_NO_DEVICE, "there is no device %s; the last one is %s:%zu", id,
                    backend->kind, count - 1);

  cudajit_device *made = calloc(1, sizeof *made);
  if (!made) return cj_out_of_memory();
  cj_float_mode hosts_mode = cj_use_default_float_mode();
  cudajit_error *error = backend->open(made, index);
  cj_set_float_mode(hosts_mode);
  return finish_opening(error, made, backend, index, device);
}

cudajit_error *cudajit_device_wrap_cuda(void *context, cudajit_device **device) {
  CJ_RESULT(device);
  cudajit_device *made = calloc(1, sizeof *made);
  if (!made) return cj_out_of_memory();
  size_t index = 0;
  cudajit_error *error = cj_cuda_wrap(made, context, &index);
  return finish_opening(error, made, &cj_cuda_backend, index, device);
}

const cudajit_device_info *cudajit_device_describe(const cudajit_device *device) {
  return device ? &device->info : NULL;
}

cudajit_error *cudajit_device_unused_memory(cudajit_device *device, uint64_t *bytes) {
  CJ_RESULT(bytes);
  CJ_REQUIRE(device);
  return device->backend->unused_memory(device, bytes);
}

cudajit_error *cudajit_device_synchronize(cudajit_device *device) {
  CJ_REQUIRE(device);
  return device->backend->synchronize(device);
}

cudajit_error *cudajit_device_native(cudajit_device *device, void **context) {
  CJ_RESULT(context);
  CJ_REQUIRE(device);
  return device->backend->native(device, context);
}

cudajit_device *cj_device_retain(cudajit_device *device) {
  atomic_fetch_add(&device->references, 1);
  return device;
}

void cudajit_device_release(cudajit_device *device) {
  if (!device || atomic_fetch_sub(&device->references, 1) != 1) return;
  device->backend->close(device);
  free(device);
}
