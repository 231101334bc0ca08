// The CUDA back end's function table, and those of its functions that are simple driver calls.
#include "base/error.h"
#include "run/cuda/cuda.h"

#include <string.h>

enum {
  FUNCTION_MAX_THREADS = 0,
  FUNCTION_STATIC_SHARED = 1,
  FUNCTION_CONSTANT_BYTES = 2,
  FUNCTION_LOCAL_BYTES = 3,
  FUNCTION_REGISTERS = 4,
  FUNCTION_MAX_DYNAMIC_SHARED = 8,
  FUNCTION_CARVEOUT = 9,
  FUNCTION_CLUSTER_WIDTH = 11 // the height and the depth follow
};

static cudajit_error *synchronize(cudajit_device *device) {
  return CJ_CALL(device, "wait for the GPU", cuCtxSynchronize());
}

static cudajit_error *stream_create(cudajit_stream *stream, const cudajit_stream_desc *desc) {
  // CUDAJIT_STREAM_NON_BLOCKING has the driver's value.
  if (!desc->priority)
    return CJ_CALL(stream->device, "create a stream", cuStreamCreate(&stream->native, desc->flags));
  CJ_NEED(cuStreamCreateWithPriority);
  return CJ_CALL(stream->device, "create a stream",
                 cuStreamCreateWithPriority(&stream->native, desc->flags, desc->priority));
}

static void stream_destroy(cudajit_stream *stream) {
  CJ_IN_CONTEXT(stream->device, cj_cu.cuStreamDestroy_v2(stream->native));
}

static cudajit_error *stream_synchronize(cudajit_device *device, void *stream) {
  return CJ_CALL(device, "wait for the stream", cuStreamSynchronize(stream));
}

static cudajit_error *stream_wait(cudajit_stream *stream, cudajit_event *event) {
  return CJ_QUEUE(stream->device, "make the stream wait",
                  cuStreamWaitEvent(stream->native, event->native, 0));
}

static cudajit_error *stream_query(cudajit_stream *stream, int *done) {
  CJ_NEED(cuStreamQuery);
  int result = CJ_IN_CONTEXT(stream->device, cj_cu.cuStreamQuery(stream->native));
  *done = !result;
  return cj_driver_check(result == CU_NOT_READY ? 0 : result, "query the stream", NULL);
}

static cudajit_error *stream_call(cudajit_device *device, void *stream, void (*function)(void *),
                                  void *context) {
  CJ_NEED(cuLaunchHostFunc);
  uintptr_t callable = (uintptr_t)function;
  if (cj_library_is_foreign(&cj_driver_library) && !cj_library_callback_gate(&callable))
    return cj_error(CUDAJIT_ERROR_LIMIT,
                    "this static program uses too many different driver functions and callbacks");
  return CJ_CALL(device, "queue the call", cuLaunchHostFunc(stream, callable, context));
}

static cudajit_error *capture_begin(cudajit_stream *stream) {
  enum { RELAXED = 2 }; // any thread may end the capture, and other threads' calls are not limited
  CJ_NEED(cuStreamBeginCapture_v2);
  CJ_NEED(cuStreamEndCapture);
  CJ_NEED(cuGraphInstantiate_v2);
  CJ_NEED(cuGraphDestroy);
  CJ_NEED(cuGraphLaunch);
  CJ_NEED(cuGraphExecDestroy);
  return CJ_CALL(stream->device, "begin the capture",
                 cuStreamBeginCapture_v2(stream->native, RELAXED));
}

static int instantiate(void *stream, void **graph) {
  void *captured = NULL;
  void *made = NULL;
  int result = cj_cu.cuStreamEndCapture(stream, &captured);
  if (result) return result;
  result = cj_cu.cuGraphInstantiate_v2(&made, captured, NULL, NULL, 0);
  cj_cu.cuGraphDestroy(captured);
  if (!result) *graph = made;
  return result;
}

static cudajit_error *capture_end(cudajit_stream *stream, void **graph) {
  return cj_driver_check(CJ_IN_CONTEXT(stream->device, instantiate(stream->native, graph)),
                         "make the graph", NULL);
}

static cudajit_error *graph_launch(cudajit_device *device, void *graph, void *stream) {
  return CJ_QUEUE(device, "launch the graph", cuGraphLaunch(graph, stream));
}

static void graph_destroy(cudajit_device *device, void *graph) {
  CJ_IN_CONTEXT(device, cj_cu.cuGraphExecDestroy(graph));
}

static cudajit_error *event_create(cudajit_event *event) {
  return CJ_CALL(event->device, "create an event", cuEventCreate(&event->native, 0));
}

static void event_destroy(cudajit_event *event) {
  CJ_IN_CONTEXT(event->device, cj_cu.cuEventDestroy_v2(event->native));
}

static cudajit_error *event_record(cudajit_event *event, void *stream) {
  return CJ_QUEUE(event->device, "record the event", cuEventRecord(event->native, stream));
}

static cudajit_error *event_finish(cudajit_event *event, int *done) {
  if (!done) return CJ_CALL(event->device, "wait for the event", cuEventSynchronize(event->native));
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
  return CJ_CALL(module->device, "find the global",
                 cuModuleGetGlobal_v2(memory, &size, module->native, symbol));
}

static uint32_t attribute(void *function, int which, int *result) {
  int value = 0;
  if (!*result) *result = cj_cu.cuFuncGetAttribute(&value, which, function);
  return (uint32_t)value;
}

static int open_function(cudajit_kernel *kernel) {
  void *function = NULL;
  int result = cj_cu.cuModuleGetFunction(&function, kernel->module->native, kernel->info->symbol);
  cudajit_kernel_usage *usage = &kernel->usage;
  usage->registers = attribute(function, FUNCTION_REGISTERS, &result);
  usage->local_bytes = attribute(function, FUNCTION_LOCAL_BYTES, &result);
  usage->shared_bytes = attribute(function, FUNCTION_STATIC_SHARED, &result);
  usage->constant_bytes = attribute(function, FUNCTION_CONSTANT_BYTES, &result);
  usage->max_threads = attribute(function, FUNCTION_MAX_THREADS, &result);
  kernel->allowed_shared_bytes = attribute(function, FUNCTION_MAX_DYNAMIC_SHARED, &result);
  if (!result) kernel->native = function;
  return result;
}

static cudajit_error *kernel_open(cudajit_kernel *kernel) {
  return cj_driver_check(CJ_IN_CONTEXT(kernel->module->device, open_function(kernel)),
                         "load the kernel", NULL);
}

static cudajit_error *kernel_set_carveout(cudajit_kernel *kernel, int percent) {
  return CJ_CALL(kernel->module->device, "set the carve-out",
                 cuFuncSetAttribute(kernel->native, FUNCTION_CARVEOUT, percent));
}

static cudajit_error *kernel_allow_shared(cudajit_kernel *kernel, size_t bytes) {
  return CJ_CALL(kernel->module->device, "give the kernel more shared memory",
                 cuFuncSetAttribute(kernel->native, FUNCTION_MAX_DYNAMIC_SHARED, (int)bytes));
}

static cudajit_error *suggest_block(cudajit_kernel *kernel, size_t shared_bytes,
                                    uint32_t *threads) {
  int blocks = 0;
  int size = 0;
  CJ_TRY(CJ_CALL(
      kernel->module->device, "suggest a block size",
      cuOccupancyMaxPotentialBlockSize(&blocks, &size, kernel->native, NULL, shared_bytes, 0)));
  *threads = (uint32_t)size;
  return NULL;
}

// These have the layouts of the driver's CUlaunchAttribute and CUlaunchConfig.
enum { COOPERATIVE = 2, CLUSTER_DIMENSION = 4, PROGRAMMATIC_SERIALIZATION = 6 };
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
  CJ_TRY(CJ_CALL(device, "count the resident blocks",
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

static bool has_attributes(const cudajit_device *device) {
  return cj_cuda_sm(device) >= 90 && cj_cu.cuLaunchKernelEx;
}

static cudajit_error *launch_with_attributes(cudajit_kernel *kernel,
                                             const cudajit_launch_desc *desc, void *stream,
                                             void **args) {
  cudajit_device *device = kernel->module->device;
  if (!has_attributes(device))
    return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "%s has no clusters; they need sm_90", device->name);
  launch_attribute attributes[3];
  unsigned count = 0;
  if (desc->cluster[0])
    attributes[count++] = (launch_attribute){
        CLUSTER_DIMENSION, {desc->cluster[0], desc->cluster[1], desc->cluster[2]}};
  if (desc->cooperative) attributes[count++] = (launch_attribute){COOPERATIVE, {1}};
  if (desc->flags & CUDAJIT_LAUNCH_DEPENDENT)
    attributes[count++] = (launch_attribute){PROGRAMMATIC_SERIALIZATION, {1}};
  const launch_config config = {{desc->grid[0], desc->grid[1], desc->grid[2]},
                                {desc->block[0], desc->block[1], desc->block[2]},
                                (uint32_t)desc->shared_bytes,
                                stream,
                                attributes,
                                count};
  return CJ_QUEUE(device, "launch the kernel",
                  cuLaunchKernelEx(&config, kernel->native, args, NULL));
}

static cudajit_error *launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc, void *stream,
                             void **args) {
  if (desc->cluster[0] || (desc->flags && has_attributes(kernel->module->device)))
    return launch_with_attributes(kernel, desc, stream, args);
  if (desc->cooperative)
    return CJ_QUEUE(kernel->module->device, "launch the kernel",
                    cuLaunchCooperativeKernel(kernel->native, desc->grid[0], desc->grid[1],
                                              desc->grid[2], desc->block[0], desc->block[1],
                                              desc->block[2], (unsigned)desc->shared_bytes, stream,
                                              args));
  return CJ_QUEUE(kernel->module->device, "launch the kernel",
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
    .unused_memory = cj_cuda_unused_memory,
    .alloc = cj_cuda_alloc,
    .free = cj_cuda_free,
    .stream_alloc = cj_cuda_stream_alloc,
    .stream_free = cj_cuda_stream_free,
    .register_host = cj_cuda_register,
    .unregister_host = cj_cuda_unregister,
    .copy_region = cj_cuda_copy_region,
    .tensor_map = cj_cuda_tensor_map,
    .transfer = cj_cuda_transfer,
    .overruns = cj_cuda_overruns,
    .stream_create = stream_create,
    .stream_destroy = stream_destroy,
    .stream_synchronize = stream_synchronize,
    .stream_query = stream_query,
    .stream_wait = stream_wait,
    .stream_call = stream_call,
    .capture_begin = capture_begin,
    .capture_end = capture_end,
    .graph_launch = graph_launch,
    .graph_destroy = graph_destroy,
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
    .kernel_set_carveout = kernel_set_carveout,
    .kernel_allow_shared = kernel_allow_shared,
    .suggest_block = suggest_block,
    .resident_blocks = resident_blocks,
    .launch = launch,
};
