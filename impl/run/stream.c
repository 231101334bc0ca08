// Streams and events.
#include "base/error.h"
#include "run/graph.h"

#include <stdlib.h>
#include <string.h>

cudajit_error *cj_stream_on(const cudajit_device *device, const cudajit_stream *stream,
                            void **native) {
  *native = stream ? stream->native : NULL;
  if (!stream || stream->device == device) return NULL;
  // A GPU may be opened twice, and both handles then share its streams. Under OpenCL they cannot,
  // because each handle has its own context.
  if (strcmp(stream->device->id, device->id) == 0)
    return device->backend->takes_opencl_arguments
               ? cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                          "the stream belongs to another handle of %s", device->id)
               : NULL;
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "the stream belongs to %s, not to %s",
                  stream->device->id, device->id);
}

cudajit_error *cudajit_stream_wrap(cudajit_device *device, void *native, cudajit_stream **stream) {
  CJ_RESULT(stream);
  CJ_REQUIRE(device);
  if (device->backend->takes_opencl_arguments && native)
    return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "%s cannot work on a queue of the host's",
                    device->id);
  *stream = malloc(sizeof **stream);
  if (!*stream) return cj_out_of_memory();
  **stream = (cudajit_stream){cj_device_retain(device), native, .borrowed = true};
  return NULL;
}

cudajit_error *cudajit_stream_create(cudajit_device *device, cudajit_stream **stream) {
  CJ_RESULT(stream);
  CJ_REQUIRE(device);
  return cudajit_stream_create_with(device, NULL, stream);
}

cudajit_error *cudajit_stream_create_with(cudajit_device *device, const cudajit_stream_desc *desc,
                                          cudajit_stream **stream) {
  enum { FIRST_DESC_SIZE = offsetof(cudajit_stream_desc, priority) + sizeof(int32_t) };
  CJ_RESULT(stream);
  CJ_REQUIRE(device);
  cudajit_stream_desc own = {0};
  if (desc)
    CJ_TRY(cj_read_descriptor("cudajit_stream_desc", desc, FIRST_DESC_SIZE, &own, sizeof own));
  if (own.flags > CUDAJIT_STREAM_NON_BLOCKING)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: flags has an unknown bit", __func__);
  cudajit_stream *made = calloc(1, sizeof *made);
  if (!made) return cj_out_of_memory();
  made->device = cj_device_retain(device);
  cudajit_error *error = device->backend->stream_create(made, &own);
  if (error) cudajit_stream_release(made);
  else *stream = made;
  return error;
}

cudajit_error *cudajit_stream_synchronize(cudajit_stream *stream) {
  CJ_REQUIRE(stream);
  CJ_TRY(cj_refuse_capture(stream, "wait"));
  return stream->device->backend->stream_synchronize(stream->device, stream->native);
}

cudajit_error *cudajit_stream_query(cudajit_stream *stream, int *done) {
  CJ_RESULT(done);
  CJ_REQUIRE(stream);
  CJ_TRY(cj_refuse_capture(stream, "query the stream"));
  return stream->device->backend->stream_query(stream, done);
}

cudajit_error *cudajit_stream_call(cudajit_stream *stream, void (*function)(void *context),
                                   void *context) {
  CJ_REQUIRE(stream);
  CJ_REQUIRE(function);
  return cj_queue(stream->device, stream, stream->native,
                  &(cj_step){CJ_STEP_CALL, .call = {function, context}});
}

static cudajit_error *of_one_kind(const cudajit_device *device, const cudajit_event *event) {
  if (device->backend == event->device->backend) return NULL;
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "the event belongs to %s, not to %s",
                  event->device->id, device->id);
}

cudajit_error *cudajit_stream_wait(cudajit_stream *stream, cudajit_event *event) {
  CJ_REQUIRE(stream);
  CJ_REQUIRE(event);
  CJ_TRY(of_one_kind(stream->device, event));
  CJ_TRY(cj_capture_join(stream, event));
  return stream->device->backend->stream_wait(stream, event);
}

void *cudajit_stream_native(const cudajit_stream *stream) { return stream ? stream->native : NULL; }

void cudajit_stream_release(cudajit_stream *stream) {
  if (!stream) return;
  cj_capture_abandon(stream);
  if (stream->native && !stream->borrowed) stream->device->backend->stream_destroy(stream);
  cudajit_device_release(stream->device);
  free(stream);
}

cudajit_error *cudajit_event_create(cudajit_device *device, cudajit_event **event) {
  CJ_RESULT(event);
  CJ_REQUIRE(device);
  cudajit_event *made = calloc(1, sizeof *made);
  if (!made) return cj_out_of_memory();
  made->device = cj_device_retain(device);
  cudajit_error *error = device->backend->event_create(made);
  if (error) cudajit_event_release(made);
  else *event = made;
  return error;
}

cudajit_error *cudajit_event_record(cudajit_event *event, cudajit_stream *stream) {
  CJ_REQUIRE(event);
  void *native;
  CJ_TRY(cj_stream_on(event->device, stream, &native));
  CJ_TRY(event->device->backend->event_record(event, native));
  cj_capture_set(&event->capture, stream ? cj_capture_get(&stream->capture) : NULL);
  return NULL;
}

static cudajit_error *finish(cudajit_event *event, int *done) {
  if (event->capture.graph)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "the event was last recorded in a capture, where only streams can wait for it");
  return event->device->backend->event_finish(event, done);
}

cudajit_error *cudajit_event_query(cudajit_event *event, int *done) {
  CJ_RESULT(done);
  CJ_REQUIRE(event);
  return finish(event, done);
}

cudajit_error *cudajit_event_synchronize(cudajit_event *event) {
  CJ_REQUIRE(event);
  return finish(event, NULL);
}

cudajit_error *cudajit_event_elapsed(cudajit_event *start, cudajit_event *end,
                                     double *milliseconds) {
  CJ_RESULT(milliseconds);
  CJ_REQUIRE(start);
  CJ_REQUIRE(end);
  CJ_TRY(of_one_kind(start->device, end));
  CJ_TRY(cudajit_event_synchronize(start));
  CJ_TRY(cudajit_event_synchronize(end));
  return start->device->backend->event_elapsed(start, end, milliseconds);
}

void *cudajit_event_native(const cudajit_event *event) { return event ? event->native : NULL; }

void cudajit_event_release(cudajit_event *event) {
  if (!event) return;
  cj_capture_set(&event->capture, NULL);
  if (event->native) event->device->backend->event_destroy(event);
  cudajit_device_release(event->device);
  free(event);
}
