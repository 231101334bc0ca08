// A driver that describes GPUs and fails on request. It runs nothing, and serves the tests of
// error paths and of target choice only.
//   MOCK_VERSION=12040       the CUDA version
//   MOCK_GPUS="90 75"        compute capabilities
//   MOCK_FAIL="cuInit 100"   a function, or * for all, and the result that it gives
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NOLINTBEGIN(misc-use-internal-linkage)
static const char *setting(const char *name, const char *otherwise) {
  const char *value = getenv(name);
  return value ? value : otherwise;
}

static int outcome(const char *function) {
  const char *fail = setting("MOCK_FAIL", "");
  size_t length = strcspn(fail, " ");
  bool named = *fail == '*' || (strlen(function) == length && !strncmp(fail, function, length));
  return named ? (int)strtol(fail + length, NULL, 10) : 0;
}

static int capability(int device) {
  char *rest = (char *)setting("MOCK_GPUS", "90");
  long value = 0;
  for (int i = 0; i <= device; i++) value = strtol(rest, &rest, 10);
  return (int)value;
}

int cuDriverGetVersion(int *version) {
  *version = (int)strtol(setting("MOCK_VERSION", "13000"), NULL, 10);
  return outcome(__func__);
}

int cuDeviceGetCount(int *count) {
  for (*count = 0; capability(*count);) ++*count;
  return outcome(__func__);
}

int cuDeviceGet(int *device, int ordinal) { return *device = ordinal, outcome(__func__); }

int cuDeviceGetName(char *name, int size, int device) {
  snprintf(name, (size_t)size, "Mock GPU %d", device);
  return outcome(__func__);
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
  static const int values[98] = {[1] = 1024,  [2] = 1024,  [3] = 1024,  [4] = 64,  [5] = 0x7fffffff,
                                 [6] = 65535, [7] = 65535, [8] = 49152, [10] = 32, [97] = 100000};
  *value = attribute == 75   ? capability(device) / 10
           : attribute == 76 ? capability(device) % 10
                             : values[attribute];
  return outcome(__func__);
}

int cuFuncGetAttribute(int *value, int attribute) {
  *value = attribute == 0 ? 256 : attribute == 8 ? 49152 : 0;
  return outcome(__func__);
}

// The C calling convention lets these ignore their other arguments.
#define NO_TEXT(name)                                                                              \
  int name(void) { return 1; }
#define HANDLE(name)                                                                               \
  int name(const void **handle) {                                                                  \
    if (!outcome(#name)) *handle = #name;                                                          \
    return outcome(#name);                                                                         \
  }
#define PLAIN(name)                                                                                \
  int name(void) { return outcome(#name); }
// clang-format off
NO_TEXT(cuGetErrorName) NO_TEXT(cuGetErrorString)
HANDLE(cuDevicePrimaryCtxRetain) HANDLE(cuMemAlloc_v2) HANDLE(cuMemAllocHost_v2)
HANDLE(cuStreamCreate) HANDLE(cuEventCreate) HANDLE(cuModuleLoadDataEx) HANDLE(cuModuleGetFunction)
HANDLE(cuModuleGetGlobal_v2)
PLAIN(cuInit) PLAIN(cuDeviceTotalMem_v2) PLAIN(cuDevicePrimaryCtxRelease_v2) PLAIN(cuCtxGetCurrent)
PLAIN(cuCtxPushCurrent_v2) PLAIN(cuCtxPopCurrent_v2) PLAIN(cuCtxGetDevice) PLAIN(cuCtxSynchronize)
PLAIN(cuMemFree_v2) PLAIN(cuMemFreeHost) PLAIN(cuMemcpyHtoDAsync_v2) PLAIN(cuMemcpyDtoHAsync_v2)
PLAIN(cuMemcpyDtoDAsync_v2) PLAIN(cuMemsetD8Async) PLAIN(cuStreamDestroy_v2)
PLAIN(cuStreamSynchronize) PLAIN(cuStreamWaitEvent) PLAIN(cuEventDestroy_v2) PLAIN(cuEventRecord)
PLAIN(cuEventQuery) PLAIN(cuEventSynchronize) PLAIN(cuEventElapsedTime) PLAIN(cuLinkCreate_v2)
PLAIN(cuLinkAddData_v2) PLAIN(cuLinkComplete) PLAIN(cuLinkDestroy) PLAIN(cuModuleUnload)
PLAIN(cuFuncSetAttribute) PLAIN(cuOccupancyMaxPotentialBlockSize) PLAIN(cuLaunchKernel)
PLAIN(cuArray3DCreate_v2) PLAIN(cuArrayDestroy) PLAIN(cuMemcpy3DAsync_v2) PLAIN(cuTexObjectCreate)
PLAIN(cuTexObjectDestroy) PLAIN(cuSurfObjectCreate) PLAIN(cuSurfObjectDestroy)
PLAIN(cuOccupancyMaxActiveBlocksPerMultiprocessor) PLAIN(cuLaunchCooperativeKernel)
// NOLINTEND(misc-use-internal-linkage)
