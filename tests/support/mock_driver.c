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

// The first counts calls down, and the next call fails when it is 1. The second counts the handles
// that have been created and not yet destroyed.
long mock_calls_until_failure, mock_live_handles;

static int outcome(const char *function) {
  if (mock_calls_until_failure > 0) {
    if (!--mock_calls_until_failure) return 999;
  }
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
#define GIVES(name, handles)                                                                       \
  int name(const void **handle) {                                                                  \
    int result = outcome(#name);                                                                   \
    if (!result) *handle = #name, mock_live_handles += (handles);                                  \
    return result;                                                                                 \
  }
#define CREATES(name) GIVES(name, 1)
#define DESTROYS(name)                                                                             \
  int name(void) { return mock_live_handles--, outcome(#name); }
#define PLAIN(name)                                                                                \
  int name(void) { return outcome(#name); }

int cuLinkCreate_v2(unsigned count, const int *keys, void **values, const void **linker) {
  (void)count, (void)keys, (void)values;
  int result = outcome(__func__);
  if (!result) *linker = __func__, mock_live_handles++;
  return result;
}

int cuLinkComplete(void *linker, const void **cubin, size_t *size) {
  *cubin = linker, *size = 1;
  return outcome(__func__);
}

// clang-format off
NO_TEXT(cuGetErrorName) NO_TEXT(cuGetErrorString)
CREATES(cuDevicePrimaryCtxRetain) CREATES(cuMemAlloc_v2) CREATES(cuMemAllocHost_v2)
CREATES(cuStreamCreate) CREATES(cuEventCreate) CREATES(cuModuleLoadDataEx) CREATES(cuArray3DCreate_v2)
CREATES(cuTexObjectCreate) CREATES(cuSurfObjectCreate)
GIVES(cuModuleGetFunction, 0) GIVES(cuModuleGetGlobal_v2, 0)
DESTROYS(cuDevicePrimaryCtxRelease_v2) DESTROYS(cuMemFree_v2) DESTROYS(cuMemFreeHost)
DESTROYS(cuStreamDestroy_v2) DESTROYS(cuEventDestroy_v2) DESTROYS(cuModuleUnload) DESTROYS(cuLinkDestroy)
DESTROYS(cuArrayDestroy) DESTROYS(cuTexObjectDestroy) DESTROYS(cuSurfObjectDestroy)
PLAIN(cuInit) PLAIN(cuDeviceTotalMem_v2) PLAIN(cuCtxGetCurrent) PLAIN(cuCtxPushCurrent_v2)
PLAIN(cuCtxPopCurrent_v2) PLAIN(cuCtxGetDevice) PLAIN(cuCtxSynchronize) PLAIN(cuMemcpyHtoDAsync_v2)
PLAIN(cuMemcpyDtoHAsync_v2) PLAIN(cuMemcpyDtoDAsync_v2) PLAIN(cuMemsetD8Async) PLAIN(cuStreamSynchronize)
PLAIN(cuStreamWaitEvent) PLAIN(cuEventRecord) PLAIN(cuEventQuery) PLAIN(cuEventSynchronize)
PLAIN(cuEventElapsedTime) PLAIN(cuLinkAddData_v2) PLAIN(cuFuncSetAttribute) PLAIN(cuLaunchKernel)
PLAIN(cuOccupancyMaxPotentialBlockSize) PLAIN(cuMemcpy3DAsync_v2) PLAIN(cuLaunchCooperativeKernel)
PLAIN(cuOccupancyMaxActiveBlocksPerMultiprocessor)
// NOLINTEND(misc-use-internal-linkage)
