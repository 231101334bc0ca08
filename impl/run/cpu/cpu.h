// What the files of the CPU back end share.
#ifndef CJ_CPU_H
#define CJ_CPU_H

#include "embedded_headers/cpu/abi.h"
#include "run/backend.h"

// ---- launch.c

cudajit_error *cj_cpu_launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc, void *stream,
                             void **args);

// ---- module.c

cudajit_error *cj_cpu_module_load(cudajit_module *module);
void cj_cpu_module_unload(cudajit_module *module);
cudajit_error *cj_cpu_global_find(cudajit_module *module, const char *symbol, void **memory);

// ---- heap.c: a kernel's malloc and free

CJ_CPU_CALL void *cj_cpu_malloc(size_t size);
CJ_CPU_CALL void *cj_cpu_aligned_malloc(size_t size, size_t alignment);
CJ_CPU_CALL void cj_cpu_free(void *memory);

// ---- runtime.c

// Returns the address of a function that kernels may call, or 0.
uintptr_t cj_cpu_resolve(const char *name);

// ---- print.c

CJ_CPU_CALL int cj_cpu_print(const char *format, const char *arguments);

// ---- image.c

cudajit_error *cj_cpu_image_create(cudajit_image *image);
void cj_cpu_image_destroy(cudajit_image *image);
cudajit_error *cj_cpu_image_transfer(cudajit_image *image, bool upload, void *host, void *stream);
cudajit_error *cj_cpu_image_object(cudajit_image *image, const cudajit_sampler_desc *sampler,
                                   uint64_t *handle);

#endif
