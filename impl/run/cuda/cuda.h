// What the files of the CUDA back end share.
#ifndef CJ_CUDA_H
#define CJ_CUDA_H

#include "run/backend.h"
#include "run/cuda/driver.h"

// Makes the device's context current, and sets `pushed` if cj_cuda_leave has to undo that.
int cj_cuda_enter(cudajit_device *device, bool *pushed);
void cj_cuda_leave(cudajit_device *device, bool pushed, int result);

// Makes a driver call in the device's context, and evaluates to the call's result.
#define CJ_IN_CONTEXT(device, call)                                                                \
  __extension__({                                                                                  \
    bool pushed_;                                                                                  \
    int result_ = cj_cuda_enter(device, &pushed_);                                                 \
    if (!result_) result_ = (call);                                                                \
    cj_cuda_leave(device, pushed_, result_);                                                       \
    result_;                                                                                       \
  })

static inline unsigned cj_cuda_sm(const cudajit_device *device) {
  return 10 * device->info.compute_major + device->info.compute_minor;
}

// context.c
cudajit_error *cj_cuda_count(size_t *count);
cudajit_error *cj_cuda_open(cudajit_device *device, size_t index);
void cj_cuda_close(cudajit_device *device);
cudajit_error *cj_cuda_native(cudajit_device *device, void **context);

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
