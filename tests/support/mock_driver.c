// A driver that describes GPUs and fails on request. It runs no kernel, and serves the tests of
// loading, of error paths and of target choice. Like the real one, it uses threads, thread-local
// storage, malloc and stdout.
//   MOCK_VERSION=12040       the CUDA version
//   MOCK_GPUS="90 75"        compute capabilities
//   MOCK_FAIL="cuInit 100"   a function, or * for all, and the result that it gives
//   MOCK_HANG=cuLaunchKernel a function that never returns
//   MOCK_HANG_NOTE=path      a file that this function then makes
//   MOCK_PRINT=text          what cuCtxSynchronize prints
//   MOCK_CLUSTER=4           the width of the cluster that every kernel requires
//   MOCK_CATCH=10            a signal for which cuInit installs a handler
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
  while (strcmp(setting("MOCK_HANG", ""), function) == 0) {
    close(creat(setting("MOCK_HANG_NOTE", ""), 0600));
    sleep(1);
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
  static const int values[98] = {[1] = 1024,       [2] = 1024,  [3] = 1024,     [4] = 64,
                                 [5] = 0x7fffffff, [6] = 65535, [7] = 65535,    [8] = 49152,
                                 [10] = 32,        [16] = 10,   [38] = 1 << 20, [81] = 102400,
                                 [97] = 100000};
  *value = attribute == 75   ? capability(device) / 10
           : attribute == 76 ? capability(device) % 10
                             : values[attribute];
  return outcome(__func__);
}

int cuFuncGetAttribute(int *value, int attribute) {
  *value = attribute == 0 ? 256 : attribute == 8 ? 49152 : 0;
  if (attribute >= 2 && attribute <= 4) *value = 10 * attribute;
  if (attribute == 11) *value = (int)strtol(setting("MOCK_CLUSTER", "0"), NULL, 10);
  return outcome(__func__);
}

// A GPU has 10 multiprocessors. Each runs 2 blocks, but only 3 clusters fit.
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks) {
  return *blocks = 2, outcome(__func__);
}

int cuOccupancyMaxActiveClusters(int *clusters) { return *clusters = 3, outcome(__func__); }

// The only allocation that this knows has 4,096 bytes, and lies at the address 65,536.
int cuPointerGetAttributes(unsigned count, const int *attributes, size_t **answers, size_t at) {
  bool known = at - 65536 < 4096;
  for (unsigned i = 0; i < count; i++)
    *answers[i] = !known ? 0 : attributes[i] == 11 ? 65536 : attributes[i] == 12 ? 4096 : 0;
  return outcome(__func__);
}

static void ignore_signal(int number) { (void)number; }

int cuInit(void) {
  int number = (int)strtol(setting("MOCK_CATCH", "0"), NULL, 10);
#ifdef _WIN32
  if (number) signal(number, ignore_signal);
#else
  if (number) sigaction(number, &(struct sigaction){.sa_handler = ignore_signal}, NULL);
#endif
  return outcome(__func__);
}

// Each thread has a stack of current contexts.
typedef struct entry {
  void *context;
  struct entry *below;
} entry;
static _Thread_local entry *current;

int cuCtxGetCurrent(void **context) {
  *context = current ? current->context : NULL;
  return outcome(__func__);
}

int cuCtxPushCurrent_v2(void *context) {
  int result = outcome(__func__);
  entry *top = result ? NULL : malloc(sizeof *top);
  if (top) *top = (entry){context, current}, current = top;
  return result;
}

int cuCtxPopCurrent_v2(void **context) {
  entry *top = current;
  if (!top) return 201;
  *context = top->context, current = top->below;
  free(top);
  return outcome(__func__);
}

static int in_context(const char *function) { return current ? outcome(function) : 201; }

int cuLaunchKernel(void) { return in_context(__func__); }

int cuCtxSynchronize(void) {
  printf("%s", setting("MOCK_PRINT", ""));
  return in_context(__func__);
}

int cuLaunchHostFunc(void *stream, void *(*function)(void *), void *data) {
  (void)stream;
  pthread_t thread;
  return pthread_create(&thread, NULL, function, data) || pthread_join(thread, NULL);
}

#ifdef __x86_64__
// Gives the value that -fstack-protector checks on this thread.
int cuMockCanary(unsigned long *canary) {
  __asm__("mov %%fs:0x28, %0" : "=r"(*canary));
  return 0;
}
#endif

// This has as many arguments as the real driver's longest function, and weighs each by its place.
int cuMockWeigh(double *sum, float a, long b, long c, long d, long e, long f, double g, long h,
                long i, long j, long k, long l, long m, long n, long o, long p, long q) {
  const double all[] = {a,         (double)b, (double)c, (double)d, (double)e, (double)f,
                        g,         (double)h, (double)i, (double)j, (double)k, (double)l,
                        (double)m, (double)n, (double)o, (double)p, (double)q};
  *sum = 0;
  for (int place = 0; place < 17; place++) *sum += (place + 1) * all[place];
  return 7;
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

int cuModuleLoadDataEx(const void **module, const void *code, unsigned count, const int *keys,
                       void **values) {
  (void)code;
  int result = outcome(__func__);
  if (!result) *module = __func__, mock_live_handles++;
  for (unsigned i = 0; i < count; i++)
    if (keys[i] == 3) snprintf(values[i], 32, "the mock assembler's log");
  return result;
}

int cuStreamEndCapture(void *stream, const void **graph) {
  int result = outcome(__func__);
  if (!result) *graph = stream, mock_live_handles++;
  return result;
}

int cuLinkComplete(void *linker, const void **cubin, size_t *size) {
  *cubin = linker, *size = 1;
  return outcome(__func__);
}

// These stand for the driver's assembler, when this library is given its name. The cubin that they
// make is the list of the options. The assembler knows no GPU after sm_100, and refuses PTX that
// contains "bad".
typedef struct {
  bool bad;
  char options[200];
} assembly;

int nvPTXCompilerCreate(assembly **handle, size_t size, const char *ptx) {
  *handle = calloc(1, sizeof **handle);
  if (!*handle) return 5;
  const char *bad = strstr(ptx, "bad");
  (*handle)->bad = (bad && bad < ptx + size) || strstr(ptx, "sm_12");
  return 0;
}

int nvPTXCompilerCompile(assembly *handle, int count, const char *const *options) {
  for (int i = 0; i < count; i++) {
    size_t used = strlen(handle->options);
    snprintf(handle->options + used, sizeof handle->options - used, "[%s]", options[i]);
  }
  return handle->bad ? 3 : 0;
}

int nvPTXCompilerGetCompiledProgramSize(assembly *handle, size_t *size) {
  return *size = strlen(handle->options), 0;
}

int nvPTXCompilerGetCompiledProgram(assembly *handle, void *cubin) {
  return memcpy(cubin, handle->options, strlen(handle->options)), 0;
}

static const char complaint[] = "the mock assembler refuses";

int nvPTXCompilerGetErrorLogSize(assembly *handle, size_t *size) {
  return (void)handle, *size = sizeof complaint, 0;
}

int nvPTXCompilerGetErrorLog(assembly *handle, char *log) {
  return (void)handle, memcpy(log, complaint, sizeof complaint), 0;
}

int nvPTXCompilerDestroy(assembly **handle) { return free(*handle), 0; }

// These stand for an OpenCL loader with one GPU, whose blocks may have 1,024 threads. No kernel can
// have more than 96.
int clGetPlatformIDs(unsigned room, const void **platforms) {
  return (void)room, *platforms = __func__, 0;
}

int clGetDeviceIDs(void *platform, unsigned long long kind, unsigned room, void **ids,
                   unsigned *count) {
  return (void)room, *ids = platform, *count = kind == 4, 0;
}

int clGetDeviceInfo(void *device, unsigned what, size_t size, void *answer) {
  (void)device, (void)size;
  size_t value = what == 0x100d ? 64 : what == 0x1004 || what == 0x1005 ? 1024 : 0;
  return memcpy(answer, &value, sizeof value), 0;
}

int clGetKernelWorkGroupInfo(void *kernel, void *device, unsigned what, size_t size,
                             size_t *answer) {
  return (void)kernel, (void)device, (void)size, *answer = what == 0x11b0 ? 96 : 0, 0;
}

void *clCreateProgramWithSource(void *context, unsigned count, void *texts, void *sizes,
                                int *result) {
  return (void)count, (void)texts, (void)sizes, *result = 0, context;
}

#define SUCCEEDS(name)                                                                             \
  int name(void) { return 0; }
#define MAKES(name)                                                                                \
  const void *name(void) { return #name; }

// clang-format off
MAKES(clCreateContext) MAKES(clCreateCommandQueue) MAKES(clCreateBuffer) MAKES(clCreateImage)
MAKES(clCreateSampler) MAKES(clCreateKernel)
SUCCEEDS(clReleaseContext) SUCCEEDS(clReleaseCommandQueue) SUCCEEDS(clFlush) SUCCEEDS(clFinish)
SUCCEEDS(clReleaseMemObject) SUCCEEDS(clReleaseSampler) SUCCEEDS(clEnqueueReadBuffer)
SUCCEEDS(clEnqueueWriteBuffer) SUCCEEDS(clEnqueueCopyBuffer) SUCCEEDS(clEnqueueFillBuffer)
SUCCEEDS(clEnqueueReadImage) SUCCEEDS(clEnqueueWriteImage) SUCCEEDS(clEnqueueMarkerWithWaitList)
SUCCEEDS(clWaitForEvents) SUCCEEDS(clGetEventInfo) SUCCEEDS(clGetEventProfilingInfo)
SUCCEEDS(clRetainEvent) SUCCEEDS(clReleaseEvent) SUCCEEDS(clBuildProgram) SUCCEEDS(clGetProgramBuildInfo)
SUCCEEDS(clReleaseProgram) SUCCEEDS(clSetKernelArg) SUCCEEDS(clEnqueueNDRangeKernel) SUCCEEDS(clReleaseKernel)

NO_TEXT(cuGetErrorName) NO_TEXT(cuGetErrorString)
CREATES(cuDevicePrimaryCtxRetain) CREATES(cuMemAlloc_v2) CREATES(cuMemAllocHost_v2)
CREATES(cuStreamCreate) CREATES(cuEventCreate) CREATES(cuGraphInstantiate_v2) CREATES(cuArray3DCreate_v2)
CREATES(cuTexObjectCreate) CREATES(cuSurfObjectCreate)
GIVES(cuModuleGetFunction, 0) GIVES(cuModuleGetGlobal_v2, 0)
DESTROYS(cuDevicePrimaryCtxRelease_v2) DESTROYS(cuMemFree_v2) DESTROYS(cuMemFreeHost)
DESTROYS(cuStreamDestroy_v2) DESTROYS(cuEventDestroy_v2) DESTROYS(cuModuleUnload) DESTROYS(cuLinkDestroy)
DESTROYS(cuArrayDestroy) DESTROYS(cuTexObjectDestroy) DESTROYS(cuSurfObjectDestroy)
PLAIN(cuDeviceTotalMem_v2) PLAIN(cuCtxGetDevice) PLAIN(cuMemcpyHtoDAsync_v2) PLAIN(cuGetProcAddress_v2)
PLAIN(cuMemcpyDtoHAsync_v2) PLAIN(cuMemcpyDtoDAsync_v2) PLAIN(cuMemsetD8Async) PLAIN(cuStreamSynchronize)
PLAIN(cuStreamWaitEvent) PLAIN(cuEventRecord) PLAIN(cuEventQuery) PLAIN(cuEventSynchronize)
PLAIN(cuEventElapsedTime) PLAIN(cuLinkAddData_v2) PLAIN(cuFuncSetAttribute) PLAIN(cuGraphNodeSetParams)
DESTROYS(cuGraphDestroy) DESTROYS(cuGraphExecDestroy) PLAIN(cuStreamBeginCapture_v2) PLAIN(cuGraphLaunch)
PLAIN(cuOccupancyMaxPotentialBlockSize) PLAIN(cuMemcpy3DAsync_v2) PLAIN(cuLaunchCooperativeKernel)
// NOLINTEND(misc-use-internal-linkage)
