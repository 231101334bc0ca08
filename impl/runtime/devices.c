// Opens the devices that CUDAJIT_DEVICE names, and keeps each thread's current one.
#include "runtime.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cj_rt_device devices[CJ_RT_MOST_DEVICES];
static int device_count;
static cudaError_t start_failure;
static char start_message[1024];
static const char *usual_kind = "cuda";
static _Thread_local int current;

void cj_rt_prefer(const char *id) { usual_kind = id; }

static cudajit_error *add_device(const char *id) {
  cj_rt_device *made = &devices[device_count];
  cudajit_error *error = cudajit_device_open(id, &made->device);
  if (!error) error = cudajit_stream_wrap(made->device, NULL, &made->standard);
  if (error) return error;
  made->info = cudajit_device_describe(made->device);
  made->is_gpu = strncmp(made->info->id, "cuda", 4) == 0;
  made->limits[cudaLimitStackSize] = 1 << 10;
  made->limits[cudaLimitPrintfFifoSize] = 1 << 20;
  made->limits[cudaLimitMallocHeapSize] = 8 << 20;
  made->number = device_count++;
  return NULL;
}

// An id with a number gives the program only that device.
static void open_devices(void) {
  const char *id = secure_getenv("CUDAJIT_DEVICE");
  if (!id || !*id) id = usual_kind;
  cudajit_error *error = add_device(id);
  size_t count = 1;
  if (!error && devices[0].is_gpu && !strchr(id, ':')) error = cudajit_device_count("cuda", &count);
  for (size_t i = 1; !error && i < count && i < CJ_RT_MOST_DEVICES; i++) {
    char next[32];
    snprintf(next, sizeof next, "cuda:%zu", i);
    error = add_device(next);
  }
  if (!error) return;
  snprintf(start_message, sizeof start_message, "%s%s", cudajit_error_message(error),
           strcmp(id, "cuda") == 0 ? ". CUDAJIT_DEVICE=cpu runs this program on the CPU" : "");
  start_failure = cj_rt_check(NULL, error);
}

static cudaError_t start(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_devices);
  return start_failure ? cj_rt_fail(start_failure, "%s", start_message) : cudaSuccess;
}

cj_rt_device *cj_rt_device_at(int number) {
  if (start()) return NULL;
  if (number >= 0 && number < device_count) return &devices[number];
  cj_rt_fail(cudaErrorInvalidDevice, "there is no device %d, because there are only %d", number,
             device_count);
  return NULL;
}

cj_rt_device *cj_rt_current(void) {
  cj_rt_device *device = cj_rt_device_at(current);
  if (!device || !device->fault) return device;
  cj_rt_repeat(device->fault);
  return NULL;
}

int cj_rt_ordinal(const cj_rt_device *device) {
  return (int)strtol(strchr(device->info->id, ':') + 1, NULL, 10);
}

cudaError_t cj_rt_call_driver(cj_rt_device *device, const char *name, const uintptr_t words[4]) {
  typedef int driver_function(uintptr_t, uintptr_t, uintptr_t, uintptr_t);
  cudajit_function function;
  void *context;
  CJ_RT_TRY(cj_rt_check(NULL, cudajit_driver_function(name, &function)));
  if (device) {
    CJ_RT_TRY(cj_rt_check(device, cudajit_device_native(device->device, &context)));
    CJ_RT_TRY(CJ_RT_DRIVER(NULL, "cuCtxPushCurrent_v2", (uintptr_t)context));
  }
  int result = ((driver_function *)function)(words[0], words[1], words[2], words[3]);
  if (device) CJ_RT_DRIVER(NULL, "cuCtxPopCurrent_v2", (uintptr_t)&context);
  return result ? cj_rt_fail((cudaError_t)result, "the driver's %s failed", name) : cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count) {
  CJ_RT_REQUIRE(count);
  cudaError_t error = start();
  *count = error ? 0 : device_count;
  return error;
}

cudaError_t cudaGetDevice(int *device) {
  CJ_RT_REQUIRE(device);
  *device = current;
  return start();
}

cudaError_t cudaSetDevice(int device) {
  if (!cj_rt_device_at(device)) return cudaPeekAtLastError();
  current = device;
  return cudaSuccess;
}

// The flags only choose how a thread waits, so it is enough to remember them.
cudaError_t cudaSetDeviceFlags(unsigned flags) {
  CJ_RT_REQUIRE(flags <= cudaDeviceMask);
  CJ_RT_CURRENT(device);
  device->flags = flags;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  CJ_RT_REQUIRE(flags);
  CJ_RT_CURRENT(device);
  *flags = device->flags | cudaDeviceMapHost;
  return cudaSuccess;
}

cudaError_t cudaDeviceSynchronize(void) {
  CJ_RT_CURRENT(device);
  return cj_rt_check(device, cudajit_device_synchronize(device->device));
}

// Other code in the process may share the GPU's context, so we free what we made and keep it.
cudaError_t cudaDeviceReset(void) {
  cj_rt_device *device = cj_rt_device_at(current);
  if (!device) return cudaPeekAtLastError();
  cj_rt_check(device, cudajit_device_synchronize(device->device));
  cj_rt_unload_modules(device);
  cj_rt_free_all_memory(device);
  cj_rt_check(device, cudajit_device_synchronize(device->device));
  if (!device->is_gpu) device->fault = cudaSuccess;
  cudaGetLastError();
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  CJ_RT_REQUIRE(limit <= cudaLimitPersistingL2CacheSize);
  CJ_RT_CURRENT(device);
  if (device->is_gpu) return CJ_RT_DRIVER(device, "cuCtxSetLimit", limit, value);
  device->limits[limit] = value;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  CJ_RT_REQUIRE(value && limit <= cudaLimitPersistingL2CacheSize);
  CJ_RT_CURRENT(device);
  if (device->is_gpu) return CJ_RT_DRIVER(device, "cuCtxGetLimit", (uintptr_t)value, limit);
  *value = device->limits[limit];
  return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  CJ_RT_CURRENT(device);
  return device->is_gpu ? CJ_RT_DRIVER(device, "cuCtxSetCacheConfig", preference) : cudaSuccess;
}

// No GPU since sm_50 lets a program choose the width of its banks.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig preference) {
  CJ_RT_REQUIRE(preference <= cudaSharedMemBankSizeEightByte);
  return start();
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  CJ_RT_CURRENT(device);
  if (least) *least = 0;
  if (greatest) *greatest = 0;
  return device->is_gpu ? CJ_RT_DRIVER(device, "cuCtxGetStreamPriorityRange", (uintptr_t)least,
                                       (uintptr_t)greatest)
                        : cudaSuccess;
}

// A program sees several devices only if they are all the GPUs, so the driver's numbers are ours.
cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
  CJ_RT_REQUIRE(can);
  *can = 0;
  if (!cj_rt_device_at(device) || !cj_rt_device_at(peer)) return cudaPeekAtLastError();
  if (device == peer) return cudaSuccess;
  return CJ_RT_DRIVER(NULL, "cuDeviceCanAccessPeer", (uintptr_t)can, (uintptr_t)device,
                      (uintptr_t)peer);
}

static cudaError_t change_peer_access(const char *function, int number) {
  CJ_RT_CURRENT(device);
  cj_rt_device *peer = cj_rt_device_at(number);
  if (!peer) return cudaPeekAtLastError();
  if (peer == device) return cj_rt_fail(cudaErrorInvalidDevice, "a device is not its own peer");
  void *context;
  CJ_RT_TRY(cj_rt_check(peer, cudajit_device_native(peer->device, &context)));
  return CJ_RT_DRIVER(device, function, (uintptr_t)context);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  CJ_RT_REQUIRE(!flags);
  return change_peer_access("cuCtxEnablePeerAccess", peer);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return change_peer_access("cuCtxDisablePeerAccess", peer);
}

cudaError_t cudaDriverGetVersion(int *version) {
  CJ_RT_REQUIRE(version);
  cudaError_t before = cudaPeekAtLastError();
  *version = start()             ? 0
             : devices[0].is_gpu ? (int)devices[0].info->driver_version
                                 : CUDART_VERSION;
  if (!before) cudaGetLastError();
  return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *version) {
  CJ_RT_REQUIRE(version);
  *version = CUDART_VERSION;
  return cudaSuccess;
}

static cudaError_t tell_profiler(const char *function) {
  CJ_RT_CURRENT(device);
  return device->is_gpu ? CJ_RT_DRIVER(device, function, 0) : cudaSuccess;
}

cudaError_t cudaProfilerStart(void) { return tell_profiler("cuProfilerStart"); }
cudaError_t cudaProfilerStop(void) { return tell_profiler("cuProfilerStop"); }
