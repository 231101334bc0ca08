// Streams, events and captures.
#include "runtime.h"

#include <stdlib.h>
#include <string.h>

struct CUstream_st {
  cj_rt_device *device;
  cudajit_stream *stream;
  unsigned flags;
  int priority;
};

struct CUevent_st {
  cj_rt_device *device;
  cudajit_event *event;
  unsigned flags;
};

static atomic_int captures; // how many are going on

static bool is_legacy(cudaStream_t stream) { return !stream || stream == cudaStreamLegacy; }

cudaError_t cj_rt_stream(cudaStream_t given, cj_rt_device **device, cudajit_stream **stream) {
  if (!is_legacy(given) && given != cudaStreamPerThread) {
    *device = given->device;
    *stream = given->stream;
    return given->device->fault ? cj_rt_repeat(given->device->fault) : cudaSuccess;
  }
  if (!(*device = cj_rt_current())) return cudaPeekAtLastError();
  *stream = (*device)->standard;
  if (is_legacy(given)) return cudaSuccess;
  static _Thread_local cudaStream_t own[CJ_RT_MOST_DEVICES];
  cudaStream_t *slot = &own[(*device)->number];
  if (!*slot) CJ_RT_TRY(cudaStreamCreate(slot));
  *stream = (*slot)->stream;
  return cudaSuccess;
}

// Declares `device` and `own` for a stream, or returns an error.
#define OPEN(stream)                                                                               \
  cj_rt_device *device = NULL;                                                                     \
  cudajit_stream *own = NULL;                                                                      \
  CJ_RT_TRY(cj_rt_stream(stream, &device, &own))

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  CJ_RT_REQUIRE(stream && flags <= cudaStreamNonBlocking);
  CJ_RT_CURRENT(device);
  struct CUstream_st made = {device, NULL, flags, priority};
  const cudajit_stream_desc desc = {sizeof desc, flags ? CUDAJIT_STREAM_NON_BLOCKING : 0, priority};
  CJ_RT_TRY(cj_rt_check(device, cudajit_stream_create_with(device->device, &desc, &made.stream)));
  if (!(*stream = malloc(sizeof made))) return cudajit_stream_release(made.stream), CJ_RT_NO_MEMORY;
  **stream = made; // NOLINT(clang-analyzer-unix.Malloc): it loses track of the per-thread streams
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, 0);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) { return cudaStreamCreateWithFlags(stream, 0); }

static bool is_default(cudaStream_t stream) {
  return is_legacy(stream) || stream == cudaStreamPerThread;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (is_default(stream))
    return cj_rt_fail(cudaErrorInvalidResourceHandle, "a default stream cannot be destroyed");
  cudajit_stream_release(stream->stream);
  free(stream);
  return cudaSuccess;
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  CJ_RT_REQUIRE(flags);
  *flags = is_default(stream) ? 0 : stream->flags;
  return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  CJ_RT_REQUIRE(priority);
  int least = 0;
  int greatest = 0;
  CJ_RT_TRY(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  int wish = is_default(stream) ? 0 : stream->priority;
  *priority = wish > least ? least : wish < greatest ? greatest : wish;
  return cudaSuccess;
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *number) {
  CJ_RT_REQUIRE(number);
  OPEN(stream);
  *number = device->number;
  return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  OPEN(stream);
  return cj_rt_check(device, cudajit_stream_synchronize(own));
}

// Not being ready does not become the last error.
cudaError_t cudaStreamQuery(cudaStream_t stream) {
  OPEN(stream);
  int done;
  CJ_RT_TRY(cj_rt_check(device, cudajit_stream_query(own, &done)));
  return done ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  CJ_RT_REQUIRE(event && !flags);
  OPEN(stream);
  return cj_rt_check(device, cudajit_stream_wait(own, event->event));
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
  OPEN(stream);
  return cj_rt_check(device, cudajit_stream_call(own, function, data));
}

cudaError_t cj_rt_call_later(cudaStream_t stream, void (*function)(void *), const void *bytes,
                             size_t size) {
  void *copy = malloc(size);
  if (!copy) return CJ_RT_NO_MEMORY;
  cudaError_t error = cudaLaunchHostFunc(stream, function, memcpy(copy, bytes, size));
  if (error) free(copy);
  return error;
}

typedef struct {
  cudaStreamCallback_t function;
  cudaStream_t stream;
  void *data;
} callback;

static void call_back_once(void *context) {
  callback call = *(callback *)context;
  free(context);
  call.function(call.stream, cudaSuccess, call.data);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t function, void *data,
                                  unsigned flags) {
  CJ_RT_REQUIRE(function && !flags);
  if (cj_rt_is_capturing(stream))
    return cj_rt_fail(cudaErrorStreamCaptureUnsupported, "use cudaLaunchHostFunc in a capture");
  return cj_rt_call_later(stream, call_back_once, &(callback){function, stream, data},
                          sizeof(callback));
}

// ---- Events

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  CJ_RT_REQUIRE(event && flags < cudaEventInterprocess);
  CJ_RT_CURRENT(device);
  struct CUevent_st made = {device, NULL, flags};
  CJ_RT_TRY(cj_rt_check(device, cudajit_event_create(device->device, &made.event)));
  if (!(*event = malloc(sizeof made))) return cudajit_event_release(made.event), CJ_RT_NO_MEMORY;
  **event = made;
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) { return cudaEventCreateWithFlags(event, 0); }

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  CJ_RT_REQUIRE(event);
  cudajit_event_release(event->event);
  free(event);
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  CJ_RT_REQUIRE(event);
  OPEN(stream);
  return cj_rt_check(device, cudajit_event_record(event->event, own));
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  CJ_RT_REQUIRE(event);
  int done;
  CJ_RT_TRY(cj_rt_check(event->device, cudajit_event_query(event->event, &done)));
  return done ? cudaSuccess : cudaErrorNotReady;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  CJ_RT_REQUIRE(event);
  return cj_rt_check(event->device, cudajit_event_synchronize(event->event));
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  CJ_RT_REQUIRE(milliseconds && start && end);
  if ((start->flags | end->flags) & cudaEventDisableTiming)
    return cj_rt_fail(cudaErrorInvalidResourceHandle, "an event has cudaEventDisableTiming");
  double elapsed;
  CJ_RT_TRY(cj_rt_check(start->device, cudajit_event_elapsed(start->event, end->event, &elapsed)));
  *milliseconds = (float)elapsed;
  return cudaSuccess;
}

// ---- Captures

// cudajit.h refuses to query a stream exactly when it takes part in a capture.
bool cj_rt_is_capturing(cudaStream_t stream) {
  cj_rt_device *device = NULL;
  cudajit_stream *own = NULL;
  if (!captures || is_legacy(stream) || cj_rt_stream(stream, &device, &own)) return false;
  cudajit_error *error = cudajit_stream_query(own, &(int){0});
  bool refused = cudajit_error_code(error) == CUDAJIT_ERROR_INVALID_ARGUMENT;
  if (refused) cudajit_error_free(error);
  else cj_rt_check(device, error);
  return refused;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  CJ_RT_REQUIRE(status);
  *status =
      cj_rt_is_capturing(stream) ? cudaStreamCaptureStatusActive : cudaStreamCaptureStatusNone;
  return cudaSuccess;
}

// The mode only says which other calls CUDA forbids during the capture.
cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  CJ_RT_REQUIRE(mode <= cudaStreamCaptureModeRelaxed);
  if (is_legacy(stream))
    return cj_rt_fail(cudaErrorStreamCaptureUnsupported, "the default stream cannot capture");
  OPEN(stream);
  CJ_RT_TRY(cj_rt_check(device, cudajit_capture_begin(own)));
  captures++;
  return cudaSuccess;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  CJ_RT_REQUIRE(graph);
  *graph = NULL;
  OPEN(stream);
  cudajit_graph *captured;
  CJ_RT_TRY(cj_rt_check(device, cudajit_capture_end(own, &captured)));
  captures--;
  return cj_rt_graph_of_capture(captured, graph);
}
