// The back end for OpenCL's devices. All streams share one queue, which runs in order.
#include "base/os/process.h"
#include "run/opencl/opencl.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 1024 }; // CUDA's limit, which translated kernels rely on

static cudajit_error *count_devices(size_t *count) {
  void *devices[CJ_MOST_OPENCL_DEVICES];
  return cj_opencl_devices(devices, count);
}

// Returns 0 if the device does not support the query. A narrower answer fills the low bytes,
// because the processor is little-endian.
static uint64_t ask(void *device, unsigned what) {
  uint64_t answer = 0;
  cj_cl.clGetDeviceInfo(device, what, sizeof answer, &answer, NULL);
  return answer;
}

static uint32_t at_most(uint64_t value, uint32_t limit) {
  return value < limit ? (uint32_t)value : limit;
}

static void describe(cudajit_device *device, void *native) {
  char name[1024] = "";
  size_t sizes[16] = {0};
  cj_cl.clGetDeviceInfo(native, CL_DEVICE_NAME, sizeof name - 1, name, NULL);
  cj_cl.clGetDeviceInfo(native, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
  snprintf(device->name, sizeof device->name, "%.255s", name);
  const cj_target target = {.kind = CJ_TARGET_OPENCL};
  cj_target_name(target, device->target);
  device->info = (cudajit_device_info){
      .memory_bytes = ask(native, CL_DEVICE_GLOBAL_MEM_SIZE),
      .compute_major = cj_target_cuda_model(target).sm / 10,
      .compute_minor = cj_target_cuda_model(target).sm % 10,
      .multiprocessors = (uint32_t)ask(native, CL_DEVICE_MAX_COMPUTE_UNITS),
      .warp_size = 32,
      .max_threads_per_block = at_most(ask(native, CL_DEVICE_MAX_WORK_GROUP_SIZE), MOST_THREADS),
      .max_grid = {INT32_MAX, UINT16_MAX, UINT16_MAX},
      .max_shared_bytes = at_most(ask(native, CL_DEVICE_LOCAL_MEM_SIZE), INT32_MAX),
      .cache_bytes = ask(native, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE)};
  for (int axis = 0; axis < 3; axis++)
    device->info.max_block[axis] = at_most(sizes[axis], MOST_THREADS);
}

static void close_device(cudajit_device *device) {
  cj_opencl *cl = device->state;
  if (cj_opencl_may_call()) {
    if (cl->queue) cj_cl.clFinish(cl->queue), cj_cl.clReleaseCommandQueue(cl->queue);
    if (cl->replaced_queue) cj_cl.clReleaseCommandQueue(cl->replaced_queue);
    for (size_t i = 0; i < CJ_COUNT(cl->samplers); i++)
      if (cl->samplers[i]) cj_cl.clReleaseSampler(cl->samplers[i]);
    if (cl->context) cj_cl.clReleaseContext(cl->context);
  }
  cj_mutex_destroy(&cl->lock);
  cj_buffer_free(&cl->memory);
  free(cl);
}

static cudajit_error *open_device(cudajit_device *device, size_t index) {
  void *devices[CJ_MOST_OPENCL_DEVICES];
  size_t count;
  CJ_TRY(cj_opencl_devices(devices, &count));
  describe(device, devices[index]);
  if (ask(devices[index], CL_DEVICE_ADDRESS_BITS) != 64)
    return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "%s has 32-bit addresses", device->name);
  cj_opencl *cl = device->state = calloc(1, sizeof *cl);
  if (!cl) return cj_out_of_memory();
  cj_mutex_init(&cl->lock);
  cl->device = devices[index];
  cl->divides_exactly =
      ask(cl->device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  char version[1024] = "";
  cj_cl.clGetDeviceInfo(cl->device, CL_DEVICE_VERSION, sizeof version - 1, version, NULL);
  cl->has_version_3 = strncmp(version, "OpenCL 3.", 9) == 0;
  const char *wish = cj_environment("CUDAJIT_OPENCL_SVM");
  if (cj_cl.clSVMAlloc && !(wish && strcmp(wish, "0") == 0))
    cl->svm = ask(cl->device, CL_DEVICE_SVM_CAPABILITIES) &
              (CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
  int result = 0;
  cl->context = cj_cl.clCreateContext(NULL, 1, &cl->device, NULL, NULL, &result);
  if (!result) cl->queue = cj_cl.clCreateCommandQueue(cl->context, cl->device, 0, &result);
  if (result) close_device(device);
  return cj_opencl_check(result, "open the device");
}

static cudajit_error *synchronize(cudajit_device *device) {
  CJ_TRY(cj_opencl_usable());
  return cj_opencl_check(cj_cl.clFinish(((cj_opencl *)device->state)->queue),
                         "wait for the device");
}

static cudajit_error *native(cudajit_device *device, void **context) {
  *context = ((cj_opencl *)device->state)->context;
  return NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
static cudajit_error *unused_memory(cudajit_device *device, uint64_t *bytes) {
  (void)bytes;
  return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "OpenCL does not tell how much memory of %s is free",
                  device->name);
}

static cudajit_error *stream_create(cudajit_stream *stream, const cudajit_stream_desc *desc) {
  return (void)stream, (void)desc, NULL;
}

static cudajit_error *stream_synchronize(cudajit_device *device, void *stream) {
  return (void)stream, synchronize(device);
}

// OpenCL cannot ask a queue, so we ask a new marker. Even on an idle queue that takes a moment to
// complete.
static cudajit_error *stream_query(cudajit_stream *stream, int *done) {
  enum { POLLS = 10, MICROSECONDS_BETWEEN = 100 };
  cj_opencl *cl = stream->device->state;
  CJ_TRY(cj_opencl_usable());
  void *marker = NULL;
  int status = 1; // 0 means complete, and negative values are errors
  int result = cj_cl.clEnqueueMarkerWithWaitList(cl->queue, 0, NULL, &marker);
  if (!result) result = cj_cl.clFlush(cl->queue);
  for (int poll = 0; !result && status > 0 && poll < POLLS; poll++) {
    if (poll) cj_sleep(MICROSECONDS_BETWEEN);
    result = cj_cl.clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                                  NULL);
  }
  if (marker) cj_cl.clReleaseEvent(marker);
  *done = !result && !status;
  return cj_opencl_check(status < 0 ? status : result, "query the stream");
}

static cudajit_error *stream_call(cudajit_device *device, void *stream, void (*function)(void *),
                                  void *context) {
  CJ_TRY(stream_synchronize(device, stream));
  function(context);
  return NULL;
}

static cudajit_error *stream_wait(cudajit_stream *stream, cudajit_event *event) {
  return stream->device == event->device ? NULL : cudajit_event_synchronize(event);
}

// An event holds the marker that was last recorded for it, if any. Only a queue with profiling can
// time markers, but profiling slows every launch. So we switch to such a queue only when the first
// event is created.
static cudajit_error *event_create(cudajit_event *event) {
  cj_opencl *cl = event->device->state;
  CJ_TRY(cj_opencl_usable());
  int result = 0;
  cj_mutex_lock(&cl->lock);
  if (!cl->replaced_queue) result = cj_cl.clFinish(cl->queue);
  if (!cl->replaced_queue && !result) {
    void *queue =
        cj_cl.clCreateCommandQueue(cl->context, cl->device, CL_QUEUE_PROFILING_ENABLE, &result);
    if (queue) cl->replaced_queue = atomic_exchange(&cl->queue, queue);
  }
  cj_mutex_unlock(&cl->lock);
  return cj_opencl_check(result, "create the event");
}

static void event_destroy(cudajit_event *event) {
  if (cj_opencl_may_call()) cj_cl.clReleaseEvent(event->native);
}

static cudajit_error *event_record(cudajit_event *event, void *stream) {
  (void)stream;
  cj_opencl *cl = event->device->state;
  void *marker = NULL;
  CJ_TRY(cj_opencl_usable());
  CJ_TRY(cj_opencl_check(cj_cl.clEnqueueMarkerWithWaitList(cl->queue, 0, NULL, &marker),
                         "record the event"));
  cj_mutex_lock(&cl->lock);
  if (event->native) cj_cl.clReleaseEvent(event->native);
  event->native = marker;
  cj_mutex_unlock(&cl->lock);
  return cj_opencl_check(cj_cl.clFlush(cl->queue), "record the event");
}

// The caller must release the marker.
static void *marker_of(const cudajit_event *event) {
  cj_opencl *cl = event->device->state;
  cj_mutex_lock(&cl->lock);
  void *marker = event->native;
  if (marker) cj_cl.clRetainEvent(marker);
  cj_mutex_unlock(&cl->lock);
  return marker;
}

static cudajit_error *event_finish(cudajit_event *event, int *done) {
  CJ_TRY(cj_opencl_usable());
  void *marker = marker_of(event);
  int status = 0; // 0 means complete, and negative values are errors
  int result = !marker ? 0
               : done  ? cj_cl.clGetEventInfo(marker, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                              sizeof status, &status, NULL)
                       : cj_cl.clWaitForEvents(1, &marker);
  if (marker) cj_cl.clReleaseEvent(marker);
  if (done) *done = !result && !status;
  return cj_opencl_check(status < 0 ? status : result, "wait for the event");
}

static cudajit_error *time_of(const cudajit_event *event, int64_t *nanoseconds) {
  void *marker = marker_of(event);
  if (!marker)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "cannot time the events. Record both first");
  int result = cj_cl.clGetEventProfilingInfo(marker, CL_PROFILING_COMMAND_END, sizeof *nanoseconds,
                                             nanoseconds, NULL);
  cj_cl.clReleaseEvent(marker);
  return cj_opencl_check(result, "time the events");
}

static cudajit_error *event_elapsed(cudajit_event *start, cudajit_event *end,
                                    double *milliseconds) {
  int64_t times[2] = {0};
  CJ_TRY(time_of(start, &times[0]));
  CJ_TRY(time_of(end, &times[1]));
  *milliseconds = (double)(times[1] - times[0]) / 1e6;
  return NULL;
}

static cudajit_error *image_object(cudajit_image *image, const cudajit_sampler_desc *sampler,
                                   uint64_t *handle) {
  (void)image, (void)sampler, (void)handle;
  return cj_error(CUDAJIT_ERROR_UNSUPPORTED,
                  "OpenCL has no textures or surfaces; pass the image with cudajit_arg_image");
}

static cudajit_error *accepts(const cudajit_device *device, const cudajit_program *program) {
  if (program->opencl) return NULL;
  return cj_error(CUDAJIT_ERROR_TARGET, "the program is for %s; compile it for the target %s",
                  program->target_name, device->target);
}

const cj_backend cj_opencl_backend = {
    .kind = "opencl",
    .takes_opencl_arguments = true,
    .count = count_devices,
    .open = open_device,
    .close = close_device,
    .synchronize = synchronize,
    .native = native,
    .unused_memory = unused_memory,
    .alloc = cj_opencl_alloc,
    .free = cj_opencl_free,
    .transfer = cj_opencl_transfer,
    .overruns = cj_opencl_overruns,
    .stream_create = stream_create,
    .stream_synchronize = stream_synchronize,
    .stream_query = stream_query,
    .stream_wait = stream_wait,
    .stream_call = stream_call,
    .event_create = event_create,
    .event_destroy = event_destroy,
    .event_record = event_record,
    .event_finish = event_finish,
    .event_elapsed = event_elapsed,
    .image_create = cj_opencl_image_create,
    .image_destroy = cj_opencl_image_destroy,
    .image_transfer = cj_opencl_image_transfer,
    .image_object = image_object,
    .accepts = accepts,
    .module_load = cj_opencl_module_load,
    .module_unload = cj_opencl_module_unload,
    .global_find = cj_opencl_global_find,
    .kernel_open = cj_opencl_kernel_open,
    .launch = cj_opencl_launch,
};
