// The CUDA back end's function table, and those of its functions that are simple driver calls.
#include "base/error.h"
#include "run/cuda/cuda.h"

#include <stdio.h>
#include <string.h>

#define CALL(device, action, call) cj_driver_check(CJ_IN_CONTEXT(device, cj_cu.call), action, NULL)
#define QUEUE(device, action, call) cj_driver_check(CJ_QUEUE_IN_CONTEXT(device, call), action, NULL)

enum {
  FUNCTION_MAX_THREADS = 0,
  FUNCTION_STATIC_SHARED = 1,
  FUNCTION_MAX_DYNAMIC_SHARED = 8,
  FUNCTION_CLUSTER_WIDTH = 11 // the height and the depth follow
};

static cudajit_error *synchronize(cudajit_device *device) {
  return CALL(device, "wait for the GPU", cuCtxSynchronize());
}

static cudajit_error *alloc(cudajit_device *device, bool pinned, size_t size, void **memory) {
  int result = CJ_IN_CONTEXT(device, pinned ? cj_cu.cuMemAllocHost_v2(memory, size)
                                            : cj_cu.cuMemAlloc_v2(memory, size));
  if (!result) return NULL;
  *memory = NULL;
  char action[80];
  snprintf(action, sizeof action, "allocate %zu bytes of %s memory", size,
           pinned ? "pinned" : "device");
  return cj_driver_check(result, action, NULL);
}

static cudajit_error *release(cudajit_device *device, bool pinned, void *memory) {
  return pinned ? CALL(device, "free pinned memory", cuMemFreeHost(memory))
                : CALL(device, "free device memory", cuMemFree_v2(memory));
}

// A copy to or from the host waits for the stream, unless the host's memory is pinned.
static int queue_transfer(cudajit_device *device, const cj_transfer *what, void *stream) {
  void *to = what->to;
  switch (what->kind) {
  case CJ_UPLOAD:
    return CJ_IN_CONTEXT(device, cj_cu.cuMemcpyHtoDAsync_v2(to, what->from, what->size, stream));
  case CJ_DOWNLOAD:
    return CJ_IN_CONTEXT(device, cj_cu.cuMemcpyDtoHAsync_v2(to, what->from, what->size, stream));
  case CJ_COPY:
    return CJ_QUEUE_IN_CONTEXT(device, cuMemcpyDtoDAsync_v2(to, what->from, what->size, stream));
  case CJ_FILL:
    break;
  }
  return CJ_QUEUE_IN_CONTEXT(device, cuMemsetD8Async(to, what->byte, what->size, stream));
}

static cudajit_error *transfer(cudajit_device *device, const cj_transfer *what, void *stream) {
  int result = queue_transfer(device, what, stream);
  return cj_driver_check(result, what->kind == CJ_FILL ? "fill memory" : "copy memory",
                         result == CU_INVALID_VALUE
                             ? "Check that the device's side lies within one allocation"
                             : NULL);
}

// For memory that the host has mapped in pieces, the range is the whole reservation.
static bool overruns(cudajit_device *device, const void *memory, size_t size) {
  static const int range_start_and_size[] = {11, 12};
  uintptr_t start = 0;
  size_t whole = 0;
  void *answers[] = {&start, &whole};
  if (!cj_cu.cuPointerGetAttributes ||
      CJ_IN_CONTEXT(device, cj_cu.cuPointerGetAttributes(2, range_start_and_size, answers, memory)))
    return false;
  uintptr_t offset = (uintptr_t)memory - start;
  return start && offset < whole && size > whole - offset;
}

static cudajit_error *stream_create(cudajit_stream *stream) {
  return CALL(stream->device, "create a stream", cuStreamCreate(&stream->native, 0));
}

static void stream_destroy(cudajit_stream *stream) {
  CJ_IN_CONTEXT(stream->device, cj_cu.cuStreamDestroy_v2(stream->native));
}

static cudajit_error *stream_synchronize(cudajit_device *device, void *stream) {
  return CALL(device, "wait for the stream", cuStreamSynchronize(stream));
}

static cudajit_error *stream_wait(cudajit_stream *stream, cudajit_event *event) {
  return QUEUE(stream->device, "make the stream wait",
               cuStreamWaitEvent(stream->native, event->native, 0));
}

static cudajit_error *event_create(cudajit_event *event) {
  return CALL(event->device, "create an event", cuEventCreate(&event->native, 0));
}

static void event_destroy(cudajit_event *event) {
  CJ_IN_CONTEXT(event->device, cj_cu.cuEventDestroy_v2(event->native));
}

static cudajit_error *event_record(cudajit_event *event, void *stream) {
  return QUEUE(event->device, "record the event", cuEventRecord(event->native, stream));
}

static cudajit_error *event_finish(cudajit_event *event, int *done) {
  if (!done) return CALL(event->device, "wait for the event", cuEventSynchronize(event->native));
  int result = CJ_QUEUE_IN_CONTEXT(event->device, cuEventQuery(event->native));
  *done = !result;
  return cj_driver_check(result == CU_NOT_READY ? 0 : result, "query the event", NULL);
}

static cudajit_error *event_elapsed(cudajit_event *start, cudajit_event *end,
                                    double *milliseconds) {
  float elapsed = 0;
  int result =
      CJ_IN_CONTEXT(start->device, cj_cu.cuEventElapsedTime(&elapsed, start->native, end->native));
  *milliseconds = elapsed;
  return cj_driver_check(result, "time the events",
                         result == CU_INVALID_HANDLE ? "Record both first, on one device" : NULL);
}

static void module_unload(cudajit_module *module) {
  CJ_IN_CONTEXT(module->device, cj_cu.cuModuleUnload(module->native));
}

static cudajit_error *global_find(cudajit_module *module, const char *symbol, void **memory) {
  size_t size;
  return CALL(module->device, "find the global",
              cuModuleGetGlobal_v2(memory, &size, module->native, symbol));
}

static int open_function(cudajit_kernel *kernel) {
  void *function = NULL;
  int threads = 0;
  int fixed = 0;
  int dynamic = 0;
  int result = cj_cu.cuModuleGetFunction(&function, kernel->module->native, kernel->info->symbol);
  if (!result) result = cj_cu.cuFuncGetAttribute(&threads, FUNCTION_MAX_THREADS, function);
  if (!result) result = cj_cu.cuFuncGetAttribute(&fixed, FUNCTION_STATIC_SHARED, function);
  if (!result) result = cj_cu.cuFuncGetAttribute(&dynamic, FUNCTION_MAX_DYNAMIC_SHARED, function);
  if (result) return result;
  kernel->native = function;
  kernel->max_threads = (uint32_t)threads;
  kernel->static_shared_bytes = (uint32_t)fixed;
  atomic_store(&kernel->allowed_shared_bytes, (size_t)dynamic);
  return 0;
}

static cudajit_error *kernel_open(cudajit_kernel *kernel) {
  return cj_driver_check(CJ_IN_CONTEXT(kernel->module->device, open_function(kernel)),
                         "load the kernel", NULL);
}

static cudajit_error *kernel_allow_shared(cudajit_kernel *kernel, size_t bytes) {
  return CALL(kernel->module->device, "give the kernel more shared memory",
              cuFuncSetAttribute(kernel->native, FUNCTION_MAX_DYNAMIC_SHARED, (int)bytes));
}

static cudajit_error *suggest_block(cudajit_kernel *kernel, size_t shared_bytes,
                                    uint32_t *threads) {
  int blocks = 0;
  int size = 0;
  CJ_TRY(CALL(
      kernel->module->device, "suggest a block size",
      cuOccupancyMaxPotentialBlockSize(&blocks, &size, kernel->native, NULL, shared_bytes, 0)));
  *threads = (uint32_t)size;
  return NULL;
}

// These have the layouts of the driver's CUlaunchAttribute and CUlaunchConfig.
enum { COOPERATIVE = 2, CLUSTER_DIMENSION = 4 };
typedef struct {
  uint64_t id;
  uint32_t value[16];
} launch_attribute;
typedef struct {
  uint32_t grid[3], block[3], shared_bytes;
  void *stream;
  const launch_attribute *attributes;
  unsigned attribute_count;
} launch_config;

// The blocks of a cluster run in one group of multiprocessors, so some multiprocessors may stay
// empty. Leaves `blocks` alone if the kernel requires no cluster.
static int count_in_clusters(const cudajit_kernel *kernel, uint32_t threads, size_t shared_bytes,
                             uint32_t *blocks) {
  launch_attribute cluster = {CLUSTER_DIMENSION, {0}};
  uint32_t *size = cluster.value;
  for (int axis = 0; axis < 3; axis++) {
    int required = 0;
    int result = cj_cu.cuFuncGetAttribute(&required, FUNCTION_CLUSTER_WIDTH + axis, kernel->native);
    if (result || (!required && !axis)) return result;
    size[axis] = required ? (uint32_t)required : 1;
  }
  launch_config config = {
      {size[0], size[1], size[2]}, {threads, 1, 1}, (uint32_t)shared_bytes, NULL, &cluster, 1};
  const uint32_t *bound = kernel->info->bound_block;
  if (bound[0] * bound[1] * bound[2] == threads) memcpy(config.block, bound, sizeof config.block);
  int clusters = 0;
  int result = cj_cu.cuOccupancyMaxActiveClusters(&clusters, kernel->native, &config);
  *blocks = (uint32_t)clusters * size[0] * size[1] * size[2];
  return result;
}

static cudajit_error *resident_blocks(cudajit_kernel *kernel, uint32_t threads, size_t shared_bytes,
                                      uint32_t *blocks) {
  cudajit_device *device = kernel->module->device;
  int each = 0;
  CJ_TRY(CALL(device, "count the resident blocks",
              cuOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel->native, (int)threads,
                                                          shared_bytes)));
  uint32_t count = (uint32_t)each * device->info.multiprocessors;
  if (cj_cuda_sm(device) >= 90 && cj_cu.cuOccupancyMaxActiveClusters)
    CJ_TRY(cj_driver_check(
        CJ_IN_CONTEXT(device, count_in_clusters(kernel, threads, shared_bytes, &count)),
        "count the resident clusters", NULL));
  *blocks = count;
  return NULL;
}

static cudajit_error *launch_clusters(cudajit_kernel *kernel, const cudajit_launch_desc *desc,
                                      void *stream, void **args) {
  cudajit_device *device = kernel->module->device;
  if (cj_cuda_sm(device) < 90 || !cj_cu.cuLaunchKernelEx)
    return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "%s has no clusters; they need sm_90", device->name);
  const launch_attribute attributes[] = {
      {CLUSTER_DIMENSION, {desc->cluster[0], desc->cluster[1], desc->cluster[2]}},
      {COOPERATIVE, {1}}};
  const launch_config config = {{desc->grid[0], desc->grid[1], desc->grid[2]},
                                {desc->block[0], desc->block[1], desc->block[2]},
                                (uint32_t)desc->shared_bytes,
                                stream,
                                attributes,
                                desc->cooperative ? 2 : 1};
  return QUEUE(device, "launch the kernel", cuLaunchKernelEx(&config, kernel->native, args, NULL));
}

static cudajit_error *launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc, void *stream,
                             void **args) {
  if (desc->cluster[0]) return launch_clusters(kernel, desc, stream, args);
  if (desc->cooperative)
    return QUEUE(kernel->module->device, "launch the kernel",
                 cuLaunchCooperativeKernel(
                     kernel->native, desc->grid[0], desc->grid[1], desc->grid[2], desc->block[0],
                     desc->block[1], desc->block[2], (unsigned)desc->shared_bytes, stream, args));
  return QUEUE(kernel->module->device, "launch the kernel",
               cuLaunchKernel(kernel->native, desc->grid[0], desc->grid[1], desc->grid[2],
                              desc->block[0], desc->block[1], desc->block[2],
                              (unsigned)desc->shared_bytes, stream, args, NULL));
}

const cj_backend cj_cuda_backend = {
    .kind = "cuda",
    .count = cj_cuda_count,
    .open = cj_cuda_open,
    .close = cj_cuda_close,
    .synchronize = synchronize,
    .native = cj_cuda_native,
    .alloc = alloc,
    .free = release,
    .transfer = transfer,
    .overruns = overruns,
    .stream_create = stream_create,
    .stream_destroy = stream_destroy,
    .stream_synchronize = stream_synchronize,
    .stream_wait = stream_wait,
    .event_create = event_create,
    .event_destroy = event_destroy,
    .event_record = event_record,
    .event_finish = event_finish,
    .event_elapsed = event_elapsed,
    .image_create = cj_cuda_image_create,
    .image_destroy = cj_cuda_image_destroy,
    .image_transfer = cj_cuda_image_transfer,
    .image_object = cj_cuda_image_object,
    .accepts = cj_cuda_accepts,
    .assemble = cj_cuda_assemble,
    .module_load = cj_cuda_module_load,
    .module_unload = module_unload,
    .global_find = global_find,
    .kernel_open = kernel_open,
    .kernel_allow_shared = kernel_allow_shared,
    .suggest_block = suggest_block,
    .resident_blocks = resident_blocks,
    .launch = launch,
};
