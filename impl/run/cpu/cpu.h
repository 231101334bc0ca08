// What the files of the CPU back end share.
#ifndef CJ_CPU_H
#define CJ_CPU_H

#include "run/backend.h"

// ---- launch.c

cudajit_error *cj_cpu_launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc, void *stream,
                             void **args);

// ---- runtime.c

uintptr_t cj_cpu_resolve(const void *unused, const char *name);

// ---- print.c

int cj_cpu_print(const char *format, const char *arguments);

// ---- image.c

cudajit_error *cj_cpu_image_create(cudajit_image *image);
void cj_cpu_image_destroy(cudajit_image *image);
cudajit_error *cj_cpu_image_transfer(cudajit_image *image, bool upload, void *host, void *stream);
cudajit_error *cj_cpu_image_object(cudajit_image *image, const cudajit_sampler_desc *sampler,
                                   uint64_t *handle);

#endif
