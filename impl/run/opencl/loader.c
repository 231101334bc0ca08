#include "run/opencl/loader.h"

#include "base/error.h"
#include "base/os/library.h"
#include "base/os/platform.h"
#include "base/os/process.h"
#include "base/os/thread.h"

#include <string.h>

cj_opencl_loader cj_cl;
static _Atomic int opened_in;

static cudajit_error *load(void) {
  static const struct {
    const char *name;
    size_t offset;
    const char *result_type;
  } functions[] = {
#define ENTRY(Result, name, ...) {#name, offsetof(cj_opencl_loader, name), #Result},
      CJ_CL_FUNCTIONS(ENTRY)
#undef ENTRY
  };
  // A call that cannot reach the loader gives an error code, or NULL in place of a handle.
  static const cj_gate_rules gives_code = {.after_fork = CL_OUT_OF_HOST_MEMORY,
                                           .without_thread = CL_OUT_OF_HOST_MEMORY};
  static const cj_gate_rules gives_handle = {0};
  const char *path = cj_environment("CUDAJIT_OPENCL");
  // We never close the library, because its platforms start threads.
  const char *why = "";
  cj_library library;
  if (!cj_library_open(path ? path : CJ_OPENCL_LIBRARY, &library, &why))
    return cj_error(CUDAJIT_ERROR_NO_DRIVER,
                    "no OpenCL loader was found (%s); install one, or name it in CUDAJIT_OPENCL",
                    why);
  for (size_t i = 0; i < CJ_COUNT(functions); i++) {
    void *pointer = (char *)&cj_cl + functions[i].offset;
    bool has_code = strcmp(functions[i].result_type, "int") == 0;
    bool found = !cj_library_bind(&library, functions[i].name, pointer) &&
                 cj_library_gate(&library, has_code ? &gives_code : &gives_handle, pointer);
    if (!found && functions[i].offset < offsetof(cj_opencl_loader, clSVMAlloc))
      return cj_error(CUDAJIT_ERROR_DRIVER_TOO_OLD, "the OpenCL loader has no %s; it needs 1.2",
                      functions[i].name);
  }
  opened_in = cj_process_id();
  return NULL;
}

cudajit_error *cj_opencl_usable(void) {
  if (opened_in == cj_process_id()) return NULL;
  return cj_error(CUDAJIT_ERROR_DRIVER, "the child of a fork cannot use OpenCL that its parent had "
                                        "started; call exec, or fork before the first use");
}

static cudajit_error *list(void *devices[CJ_MOST_OPENCL_DEVICES], size_t *count) {
  if (!opened_in) CJ_TRY(load());
  CJ_TRY(cj_opencl_usable());
  void *platforms[CJ_MOST_OPENCL_DEVICES] = {0};
  cj_cl.clGetPlatformIDs(CJ_COUNT(platforms) - 1, platforms, NULL);
  // GPUs come first, then CPUs (2) and accelerators (8). Custom devices cannot compile source.
  const uint64_t kinds[] = {CL_DEVICE_TYPE_GPU, 2, 8};
  *count = 0;
  for (size_t kind = 0; kind < CJ_COUNT(kinds); kind++)
    for (void **platform = platforms; *platform; platform++) {
      unsigned room = (unsigned)(CJ_MOST_OPENCL_DEVICES - *count);
      unsigned found = 0;
      if (!cj_cl.clGetDeviceIDs(*platform, kinds[kind], room, devices + *count, &found))
        *count += found < room ? found : room;
    }
  return *count ? NULL
                : cj_error(CUDAJIT_ERROR_NO_DEVICE,
                           "OpenCL has no device here; install a platform, such as PoCL");
}

cudajit_error *cj_opencl_devices(void *devices[CJ_MOST_OPENCL_DEVICES], size_t *count) {
  static cj_lock lock;
  cj_lock_take(&lock);
  cudajit_error *error = list(devices, count);
  cj_lock_give(&lock);
  return error;
}

cudajit_error *cj_opencl_check(int result, const char *action) {
  static const struct {
    int result;
    cudajit_code code;
    const char *meaning;
  } known[] = {
      {CL_MEM_OBJECT_ALLOCATION_FAILURE, CUDAJIT_ERROR_OUT_OF_MEMORY,
       "the device's memory is full"},
      {CL_INVALID_BUFFER_SIZE, CUDAJIT_ERROR_OUT_OF_MEMORY,
       "the device has no allocation so large"},
      {CL_OUT_OF_HOST_MEMORY, CUDAJIT_ERROR_OUT_OF_MEMORY, "the host's memory is full"},
      {CL_OUT_OF_RESOURCES, CUDAJIT_ERROR_DRIVER,
       "a kernel faulted, or needs too much of the device"},
      {CL_IMAGE_FORMAT_NOT_SUPPORTED, CUDAJIT_ERROR_UNSUPPORTED, "the device lacks that format"},
      {CL_INVALID_BUILD_OPTIONS, CUDAJIT_ERROR_UNSUPPORTED,
       "the device lacks a -cl- option's value"},
      {CL_INVALID_WORK_GROUP_SIZE, CUDAJIT_ERROR_LAUNCH_SIZE, "the block is too large for it"}};
  if (!result) return NULL;
  size_t i = 0;
  while (i < CJ_COUNT(known) && known[i].result != result) i++;
  bool is_known = i < CJ_COUNT(known);
  return cj_driver_error(is_known ? known[i].code : CUDAJIT_ERROR_DRIVER, result,
                         "cannot %s: %s (OpenCL's error %d)", action,
                         is_known ? known[i].meaning : "the platform refuses", result);
}
