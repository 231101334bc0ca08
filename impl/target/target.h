// Target names and kinds, and which PTX version goes with which GPU and driver.
#ifndef CJ_TARGET_H
#define CJ_TARGET_H

#include "base/os/platform.h"
#include "cudajit.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  CJ_OLDEST_DRIVER = 11000, // CUDA 11.0, driver release 450
  CJ_TARGET_NAME_SIZE = 24
};

// Three tables have a row for each kind: in target.c, compile/kinds.c and bridge/dispatch.cpp.
typedef enum { CJ_TARGET_GPU, CJ_TARGET_CPU, CJ_TARGET_OPENCL, CJ_TARGET_KINDS } cj_target_kind;

typedef enum { CJ_X86_64, CJ_AARCH64 } cj_architecture;

// The fields that do not belong to the target's kind are zero.
typedef struct {
  cj_target_kind kind;
  // For a GPU:
  unsigned sm;     // 90 for compute capability 9.0
  char variant;    // 'a': for this GPU alone; 'f': for its family; 0: for it and all later ones
  unsigned ptx;    // 78 for PTX 7.8
  bool ptx_chosen; // the user chose the version, so it must not rise
  // For the CPU:
  cj_architecture architecture;
  unsigned level; // 3 for x86-64-v3; always 1 for aarch64
} cj_target;

// Parses "sm_90", "compute_90a", "sm_90+ptx87", "cpu", "cpu+v3", "cpu+aarch64" or "opencl". Without
// "+ptx" the version is the oldest that supports the GPU and that a supported driver reads.
cudajit_error *cj_target_parse(const char *text, cj_target *target);
cudajit_error *cj_target_set_ptx(cj_target *target, unsigned ptx);

// The first writes a name like "sm_90a", and the second one like "sm_90a+ptx80" or "cpu+v3".
void cj_target_gpu_name(cj_target target, char name[CJ_TARGET_NAME_SIZE]);
void cj_target_name(cj_target target, char name[CJ_TARGET_NAME_SIZE]);

// Returns the GPU whose features CUDA source may use on this target, and which __CUDA_ARCH__ names.
// For a GPU, that is the target itself.
cj_target cj_target_cuda_model(cj_target target);

// Whether two targets differ in nothing but their PTX versions.
bool cj_target_same_processor(cj_target first, cj_target second);

// The target for this machine's processor.
cj_target cj_own_cpu(void);
// Kernels need FMA, and AVX2 or NEON.
bool cj_cpu_runs_kernels(cj_target target);
// LLVM's name for the processor.
const char *cj_cpu_name(cj_target target);

// The newest target that a GPU and its driver can run.
cudajit_error *cj_target_for_device(unsigned sm, unsigned driver, cj_target *target);

// Lists the GPUs in rising order, and returns 0 after the last.
unsigned cj_target_known_sm(size_t index);

bool cj_target_fits_gpu(cj_target target, unsigned sm);
// The first CUDA version whose driver reads the PTX version, as 1000 * major + 10 * minor.
unsigned cj_target_first_driver(cj_target target);

#ifdef __cplusplus
}
#endif

#endif
