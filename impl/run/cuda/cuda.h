// What the files of the CUDA back end share.
#ifndef CJ_CUDA_H
#define CJ_CUDA_H

#include "run/backend.h"
#include "run/cuda/driver.h"

typedef struct {
  cj_visit visit;
  bool visiting;
  bool pushed; // whether the device's context has to be popped again
} cj_cuda_scope;

// Makes the device's context current. With `stay`, the thread is then on a visit to the driver
// until cj_cuda_leave.
int cj_cuda_enter(cudajit_device *device, bool stay, cj_cuda_scope *scope);
void cj_cuda_leave(cudajit_device *device, cj_cuda_scope *scope, int result);
// A static host can see its current context only through us. So there we leave a primary context
// current after a call, which saves pushing it for the next one, and call this function to pop it
// before the host looks.
void cj_cuda_restore_context(void);

#define CJ_SCOPED_(device, stay, call)                                                             \
  __extension__({                                                                                  \
    cj_cuda_scope scope_;                                                                          \
    int result_ = cj_cuda_enter(device, stay, &scope_);                                            \
    if (!result_) result_ = (call);                                                                \
    cj_cuda_leave(device, &scope_, result_);                                                       \
    result_;                                                                                       \
  })

// Makes a call through cj_cu in the device's context, and evaluates to the call's result.
#define CJ_IN_CONTEXT(device, call) CJ_SCOPED_(device, false, call)
// The same for a driver function that only queues work and does not wait. In a static program this
// way is quicker.
#define CJ_QUEUE_IN_CONTEXT(device, function_call)                                                 \
  CJ_SCOPED_(device, true, cj_cu_direct.function_call)

// These two make such a call, and evaluate to its error. In the message, `action` follows "cannot".
#define CJ_CALL(device, action, call)                                                              \
  cj_driver_check(CJ_IN_CONTEXT(device, cj_cu.call), action, NULL)
#define CJ_QUEUE(device, action, call)                                                             \
  cj_driver_check(CJ_QUEUE_IN_CONTEXT(device, call), action, NULL)
// Returns an error if the driver lacks one of its optional functions.
#define CJ_NEED(function) CJ_TRY(cj_cu.function ? NULL : cj_driver_lacks(#function))

static inline unsigned cj_cuda_sm(const cudajit_device *device) {
  return 10 * device->info.compute_major + device->info.compute_minor;
}

// context.c
cudajit_error *cj_cuda_count(size_t *count);
cudajit_error *cj_cuda_open(cudajit_device *device, size_t index);
void cj_cuda_close(cudajit_device *device);
cudajit_error *cj_cuda_native(cudajit_device *device, void **context);

// memory.c
cudajit_error *cj_cuda_unused_memory(cudajit_device *device, uint64_t *bytes);
cudajit_error *cj_cuda_alloc(cudajit_device *device, cj_memory_kind kind, size_t size,
                             void **memory);
cudajit_error *cj_cuda_free(cudajit_device *device, bool pinned, void *memory);
cudajit_error *cj_cuda_stream_alloc(cudajit_stream *stream, size_t size, void **memory);
cudajit_error *cj_cuda_stream_free(cudajit_stream *stream, void *memory);
cudajit_error *cj_cuda_register(cudajit_device *device, void *memory, size_t size,
                                void **for_kernels);
cudajit_error *cj_cuda_unregister(cudajit_device *device, void *memory);
cudajit_error *cj_cuda_transfer(cudajit_device *device, const cj_transfer *what, void *stream);
cudajit_error *cj_cuda_copy_region(cudajit_device *device, const cudajit_region_desc *region,
                                   void *stream);
bool cj_cuda_overruns(cudajit_device *device, const void *memory, size_t size);
cudajit_error *cj_cuda_tensor_map(cudajit_device *device, const cudajit_tensor_desc *desc,
                                  unsigned rank, void *map);

// One side of the driver's CUDA_MEMCPY3D or CUDA_MEMCPY3D_PEER. Only the latter has a context.
typedef struct {
  size_t x, y, z, level;
  enum { CJ_IN_HOST = 1, CJ_IN_DEVICE = 2, CJ_IN_ARRAY = 3 } where;
  const void *host, *device, *array, *context;
  size_t pitch, height;
} cj_cuda_place;
typedef struct {
  cj_cuda_place from, to;
  size_t row_bytes, height, depth;
} cj_cuda_box_copy;

// image.c
cudajit_error *cj_cuda_image_create(cudajit_image *image);
void cj_cuda_image_destroy(cudajit_image *image);
cudajit_error *cj_cuda_image_transfer(cudajit_image *image, bool upload, void *host, void *stream);
cudajit_error *cj_cuda_image_object(cudajit_image *image, const cudajit_sampler_desc *sampler,
                                    uint64_t *handle);

// code.c
cudajit_error *cj_cuda_accepts(const cudajit_device *device, const cudajit_program *program);
cudajit_error *cj_cuda_assemble(cudajit_device *device, const cudajit_program *program,
                                cudajit_program **assembled);
cudajit_error *cj_cuda_module_load(cudajit_module *module);

#endif
