// Compares a large output with its reference on a GPU, which is far quicker than downloading it.
// The screen passes an output only if the host's comparison would, and leaves all others to the
// host.
#ifndef CJ_SCREEN_H
#define CJ_SCREEN_H

#include "cudajit.h"

#include <stdbool.h>

typedef struct {
  cudajit_module *module;
  cudajit_kernel *kernel;
  void *flag;
} cj_screen;

// Returns a copy of the reference on the device, or NULL if the host should compare this output.
// Free it with cudajit_free.
void *cj_screen_prepare(cj_screen *screen, cudajit_device *device, const void *expected,
                        size_t size);
cudajit_error *cj_screen_run(const cj_screen *screen, cudajit_device *device,
                             const cudajit_tune_output *output, const void *copy, double typical,
                             bool *passes);
void cj_screen_close(cj_screen *screen, cudajit_device *device);

#endif
