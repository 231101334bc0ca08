// For the tests of inline PTX.
#ifndef PTX_H
#define PTX_H

#include "device.h"

#define SOURCE(...) #__VA_ARGS__

// Like load_source, for instructions that older GPUs lack. Without a GPU it compiles for sm_90.
static inline cudajit_module *load_recent(const char *source) {
  setenv("CUDAJIT_TEST_TARGETS", "sm_90", 1);
  cudajit_device *gpu = NULL;
  if (!on_cpu) cudajit_error_free(cudajit_device_open(NULL, &gpu));
  if (gpu && cudajit_device_describe(gpu)->compute_major < 9) skip("it needs sm_90");
  return load_source(source, NULL, NULL);
}

#endif
