// What the files of the OpenCL back end share.
#ifndef CJ_OPENCL_H
#define CJ_OPENCL_H

#include "base/error.h"
#include "run/backend.h"
#include "run/opencl/loader.h"

typedef struct {
  char *start;
  size_t size;
  // With shared virtual memory, this buffer covers the same bytes, and may be NULL.
  void *buffer;
} cj_opencl_memory;

typedef struct {
  void *device, *context;
  // One in-order queue serves all streams. It is replaced once, under the lock, so work that does
  // not block must be enqueued under the lock too.
  void *_Atomic queue;
  void *replaced_queue;
  // The device's capabilities for shared virtual memory, or 0 if pointers are only reserved
  // addresses.
  uint64_t svm;
  bool divides_exactly, has_version_3;
  cj_mutex lock;      // guards the fields below, the events, and kernels' arguments
  cj_buffer memory;   // cj_opencl_memory values, in the order of their addresses
  void *samplers[64]; // indexed by the sampler's bits
  double last_flush;  // when a launch last flushed the queue
} cj_opencl;

// ---- memory.c

cudajit_error *cj_opencl_alloc(cudajit_device *device, cj_memory_kind kind, size_t size,
                               void **memory);
cudajit_error *cj_opencl_free(cudajit_device *device, bool pinned, void *memory);
cudajit_error *cj_opencl_transfer(cudajit_device *device, const cj_transfer *what, void *stream);
bool cj_opencl_overruns(cudajit_device *device, const void *memory, size_t size);
// The allocation that those bytes lie in, or NULL. The caller holds the lock.
const cj_opencl_memory *cj_opencl_find(const cj_opencl *cl, const void *address, size_t size);

cudajit_error *cj_opencl_image_create(cudajit_image *image);
void cj_opencl_image_destroy(cudajit_image *image);
cudajit_error *cj_opencl_image_transfer(cudajit_image *image, bool upload, void *host,
                                        void *stream);

// ---- kernels.c

cudajit_error *cj_opencl_module_load(cudajit_module *module);
void cj_opencl_module_unload(cudajit_module *module);
cudajit_error *cj_opencl_global_find(cudajit_module *module, const char *symbol, void **memory);
cudajit_error *cj_opencl_kernel_open(cudajit_kernel *kernel);
cudajit_error *cj_opencl_launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc,
                                void *stream, void **args);

// Returns false in the child of a fork. Functions that release objects and return no error use it.
static inline bool cj_opencl_may_call(void) {
  cudajit_error *error = cj_opencl_usable();
  cudajit_error_free(error);
  return !error;
}

#endif
