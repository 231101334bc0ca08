#include "run/cuda/driver.h"

#include "base/error.h"
#include "base/os/platform.h"
#include "base/os/process.h"
#include "base/os/thread.h"
#include "target/target.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

cj_driver cj_cu, cj_cu_direct;
cj_library cj_driver_library;

int cj_driver_result(int failure) {
  return !failure ? 0 : failure == ESTALE ? CU_NOT_INITIALIZED : CU_OUT_OF_MEMORY;
}

static bool bind_function(const char *name, size_t offset) {
  static const cj_gate_rules rules = {CJ_DRIVER_REFUSALS, .prepare = NULL};
  char *direct = (char *)&cj_cu_direct + offset;
  bool found = !cj_library_bind(&cj_driver_library, name, direct);
  void *gated = memcpy((char *)&cj_cu + offset, direct, sizeof(cudajit_function));
  return found && cj_library_gate(&cj_driver_library, &rules, gated);
}

// Returns the name of the first function that the library lacks, or NULL.
static const char *bind_functions(void) {
  static const struct {
    const char *name;
    size_t offset;
  } functions[] = {
#define ENTRY(name, ...) {#name, offsetof(cj_driver, name)},
      CJ_DRIVER_FUNCTIONS(ENTRY)
#undef ENTRY
  };
  const char *missing = NULL;
  for (size_t i = 0; i < CJ_COUNT(functions); i++)
    if (!bind_function(functions[i].name, functions[i].offset) && !missing)
      missing = functions[i].name;
#define BIND(name, ...) bind_function(#name, offsetof(cj_driver, name));
  CJ_OPTIONAL_DRIVER_FUNCTIONS(BIND)
#undef BIND
  return missing;
}

const char *cj_driver_path(void) {
  const char *path = cj_environment("CUDAJIT_DRIVER");
  return path ? path : CJ_DRIVER_LIBRARY;
}

cudajit_error *cj_driver_lacks(const char *function) {
  return cj_error(CUDAJIT_ERROR_DRIVER_TOO_OLD, "the NVIDIA driver %s has no %s; update it",
                  cj_driver_path(), function);
}

static cudajit_error *check_start(int result) {
  if (result == CU_STUB_LIBRARY)
    return cj_driver_error(CUDAJIT_ERROR_STUB_DRIVER, result,
                           "%s is the CUDA toolkit's stub, not the NVIDIA driver; take the stubs "
                           "folder off the library path, and install the driver",
                           cj_driver_path());
  return cj_driver_check(result, "start the NVIDIA driver", NULL);
}

static cudajit_error *open_library(void) {
  const char *path = cj_driver_path();
  // We never close the library, because the driver starts threads and registers exit handlers.
  const char *why = "";
  if (!cj_library_open(path, &cj_driver_library, &why))
    return cj_error(CUDAJIT_ERROR_NO_DRIVER,
                    "no NVIDIA driver was found (%s); install it, or name its library in "
                    "CUDAJIT_DRIVER",
                    why);
  const char *missing = bind_functions();
  if (!cj_cu.cuDriverGetVersion)
    return cj_error(CUDAJIT_ERROR_NO_DRIVER, "%s is not the NVIDIA driver: it has no %s", path,
                    missing);

  int result = cj_cu.cuDriverGetVersion(&cj_cu.version);
  if (!result && cj_cu.version < CJ_OLDEST_DRIVER)
    return cj_error(CUDAJIT_ERROR_DRIVER_TOO_OLD,
                    "the NVIDIA driver is for CUDA %d.%d; update it to release 450 (CUDA 11.0) or "
                    "later",
                    cj_cu.version / 1000, cj_cu.version % 1000 / 10);
  if (!result && missing) return cj_driver_lacks(missing);
  return check_start(result);
}

bool cj_driver_part_is_inherited(const cj_library *library) {
  cj_visit visit;
  int failure = cj_visit_begin(library, &visit);
  if (!failure) cj_visit_end(&visit);
  return failure == ESTALE;
}

// A failure is not remembered, so that a driver that comes up later is found.
static cudajit_error *load(bool start) {
  static cj_lock lock;
  static bool opened;
  // This stays set in the child of a fork that interrupted the start. The driver's own locks may
  // be held there.
  static atomic_bool starting;
  static atomic_bool started;
  if (atomic_load(&started)) return NULL;
  cudajit_error *error = NULL;
  cj_lock_take(&lock);
  if (atomic_load(&starting)) {
    if (start) error = check_start(CU_NOT_INITIALIZED);
  } else if (!atomic_load(&started)) {
    if (!opened || cj_driver_part_is_inherited(&cj_driver_library)) error = open_library();
    if (!error && start) {
      atomic_store(&starting, true);
      error = check_start(cj_cu.cuInit(0));
      atomic_store(&starting, false);
    }
    // After a failed start we open the library anew, because the variable may then name another.
    opened = !error;
    atomic_store(&started, opened && start);
  }
  cj_lock_give(&lock);
  return error;
}

cudajit_error *cj_driver_open(void) { return load(false); }

cudajit_error *cj_driver_load(void) { return load(true); }

static bool is_kernel_fault(int result) {
  return result == CU_ILLEGAL_ADDRESS || result == CU_LAUNCH_TIMEOUT || result == CU_ASSERT ||
         (result >= CU_HARDWARE_STACK_ERROR && result <= CU_LAUNCH_FAILED) ||
         result == CU_CONTAINED || result == CU_TENSOR_MEMORY_LEAK;
}

bool cj_loses_context(int result) {
  return is_kernel_fault(result) || result == CU_MPS_CLIENT_TERMINATED ||
         result == CU_EXTERNAL_DEVICE;
}

cudajit_error *cj_driver_check(int result, const char *action, const char *detail) {
  static const struct {
    int result;
    cudajit_code code;
    const char *remedy;
  } known[] = {
      {CU_OUT_OF_MEMORY, CUDAJIT_ERROR_OUT_OF_MEMORY, NULL},
      {CU_NOT_INITIALIZED, CUDAJIT_ERROR_DRIVER,
       "The child of a fork cannot use a driver that its parent had started; call exec, or fork "
       "before the first use of a GPU"},
      {CU_NO_DEVICE, CUDAJIT_ERROR_NO_DEVICE,
       "Check that nvidia-smi lists a GPU and that CUDA_VISIBLE_DEVICES does not hide it"},
      {CU_UNSUPPORTED_PTX_VERSION, CUDAJIT_ERROR_DRIVER_TOO_OLD,
       "Update the driver, or compile for the device's own target"},
      {CU_LAUNCH_OUT_OF_RESOURCES, CUDAJIT_ERROR_LAUNCH_SIZE, "Use a smaller block"},
      {CU_COOPERATIVE_LAUNCH_TOO_LARGE, CUDAJIT_ERROR_LAUNCH_SIZE,
       "cudajit_kernel_resident_blocks gives the largest grid"},
      {CU_INVALID_CLUSTER_SIZE, CUDAJIT_ERROR_LAUNCH_SIZE,
       "A cluster has at most 8 blocks, divides the grid, and agrees with __cluster_dims__"},
      {CU_SYSTEM_DRIVER_MISMATCH, CUDAJIT_ERROR_DRIVER,
       "The driver's library and kernel module differ; restart the machine"},
  };
  if (!result) return NULL;
  const char *name = NULL;
  const char *meaning = NULL;
  if (!cj_cu.cuGetErrorName || cj_cu.cuGetErrorName(result, &name)) name = "error";
  if (!cj_cu.cuGetErrorString || cj_cu.cuGetErrorString(result, &meaning))
    meaning = "the driver refuses";

  if (cj_loses_context(result))
    return cj_driver_error(CUDAJIT_ERROR_KERNEL_FAULT, result,
                           "cannot %s: %s%s (%s %d). The context is lost with all "
                           "its memory; restart the process to use the GPU again",
                           action, is_kernel_fault(result) ? "a kernel faulted: " : "", meaning,
                           name, result);
  cudajit_code code = CUDAJIT_ERROR_DRIVER;
  for (size_t i = 0; i < CJ_COUNT(known); i++)
    if (known[i].result == result) {
      code = known[i].code;
      if (known[i].remedy) detail = known[i].remedy;
    }
  if (!detail) detail = "";
  return cj_driver_error(code, result, "cannot %s: %s (%s %d)%s%s", action, meaning, name, result,
                         *detail ? ". " : "", detail);
}
