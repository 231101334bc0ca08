// Target names, and which PTX version goes with which GPU and driver.
#ifndef CJ_TARGET_H
#define CJ_TARGET_H

#include "cudajit.h"

#include <stdbool.h>

enum {
  CJ_OLDEST_DRIVER = 11000, // CUDA 11.0, driver release 450
  CJ_TARGET_NAME_SIZE = 24,
  CJ_CPU_SM = 80,      // the GPU that a kernel on the CPU takes itself to be on
  CJ_OPENCL_SM = 60,   // and one that is translated to OpenCL
  CJ_KERNEL_LEVEL = 3, // of x86-64, that kernels need
  CJ_HIGHEST_LEVEL = 4
};

typedef struct {
  unsigned sm;     // 90 for compute capability 9.0
  char variant;    // 'a': for this GPU alone; 'f': for its family; 0: for it and all later ones
  unsigned ptx;    // 78 for PTX 7.8
  bool ptx_chosen; // by the user, rather than by default
  unsigned cpu;    // the level of x86-64, or 0 for a GPU
  bool opencl;
} cj_target;

// Reads "sm_90", "compute_90a", "sm_90+ptx87", "cpu", "cpu+v3" or "opencl". Without "+ptx" the
// version is the oldest that knows the GPU and that a supported driver reads.
cudajit_error *cj_target_parse(const char *text, cj_target *target);
cudajit_error *cj_target_set_ptx(cj_target *target, unsigned ptx);

// "sm_90a", and "sm_90a+ptx80".
void cj_target_gpu_name(cj_target target, char name[CJ_TARGET_NAME_SIZE]);
void cj_target_name(cj_target target, char name[CJ_TARGET_NAME_SIZE]);

// LLVM's name for the level of x86-64.
const char *cj_cpu_name(cj_target target);

// The newest target that a GPU and its driver can run.
cudajit_error *cj_target_for_device(unsigned sm, unsigned driver, cj_target *target);

// The GPUs in rising order; 0 past the last.
unsigned cj_target_known_sm(size_t index);

bool cj_target_fits_gpu(cj_target target, unsigned sm);
// The first CUDA version whose driver reads the PTX version, as 1000 * major + 10 * minor.
unsigned cj_target_first_driver(cj_target target);

// From 1 to CJ_HIGHEST_LEVEL, or 0 if this is no x86-64 processor.
unsigned cj_processor_level(void);

#endif
