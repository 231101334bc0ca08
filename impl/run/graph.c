// A GPU's driver records the work of a graph itself. For the other devices we keep a list of the
// steps. The order of the calls that made them suits every dependency between their streams.
#include "run/graph.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

typedef struct kept_step {
  struct kept_step *next;
  cj_step step;
  void *args[]; // of a launch, followed by their values
} kept_step;

struct cudajit_graph {
  cudajit_device *device;
  atomic_size_t references;
  _Atomic(const cudajit_stream *) origin; // the stream that began the capture, until that ends
  void *native;
  cj_lock lock;
  // If there is a native graph, the steps are only those launches that keep a module alive.
  kept_step *first, *last;
};

// Streams and events hold on to a graph after its capture, but not to its work.
static void drop_reference(cudajit_graph *graph) {
  if (graph && atomic_fetch_sub(&graph->references, 1) == 1) free(graph);
}

static cudajit_error *run_step(cudajit_device *device, const cj_step *step, void *stream) {
  const cj_backend *backend = device->backend;
  switch (step->kind) {
  case CJ_STEP_LAUNCH:
    return backend->launch(step->launch.kernel, &step->launch.desc, stream, step->launch.args);
  case CJ_STEP_TRANSFER:
    return backend->transfer(device, &step->transfer, stream);
  case CJ_STEP_CALL:
    break;
  }
  return backend->stream_call(device, stream, step->call.function, step->call.context);
}

// Every argument of OpenCL's kinds is one word, and its parameter has that size too.
static size_t room_for(const cudajit_param_info *param) {
  return (param->size + sizeof(uint64_t) - 1) / sizeof(uint64_t) * sizeof(uint64_t);
}

static kept_step *copy_step(const cj_step *step) {
  const cudajit_kernel_info *info = step->kind == CJ_STEP_LAUNCH ? step->launch.kernel->info : NULL;
  size_t count = info ? info->param_count : 0;
  size_t size = sizeof(kept_step) + count * sizeof(void *);
  for (size_t i = 0; i < count; i++) size += room_for(info->params[i]);
  kept_step *kept = calloc(1, size);
  if (!kept) return NULL;
  kept->step = *step;
  if (!info) return kept;
  kept->step.launch.args = kept->args;
  kept->step.launch.desc.stream = NULL;
  char *value = (char *)(kept->args + count);
  for (size_t i = 0; i < count; value += room_for(info->params[i++]))
    kept->args[i] = memcpy(value, step->launch.args[i], info->params[i]->size);
  atomic_fetch_add(&step->launch.kernel->module->references, 1);
  return kept;
}

static void free_step(kept_step *kept) {
  if (kept->step.kind == CJ_STEP_LAUNCH) cudajit_module_release(kept->step.launch.kernel->module);
  free(kept);
}

static cudajit_error *keep(cudajit_graph *graph, const cj_step *step) {
  kept_step *kept = copy_step(step);
  if (!kept) return cj_out_of_memory();
  cj_lock_take(&graph->lock);
  bool is_open = graph->origin;
  if (is_open) graph->last = *(graph->last ? &graph->last->next : &graph->first) = kept;
  cj_lock_give(&graph->lock);
  if (is_open) return NULL;
  free_step(kept);
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "another thread has just ended the capture");
}

cudajit_error *cj_queue(cudajit_device *device, cudajit_stream *stream, void *native,
                        const cj_step *step) {
  cudajit_graph *graph = stream ? cj_capture_get(&stream->capture) : NULL;
  if (!graph) return run_step(device, step, native);
  bool is_native = device->backend->capture_begin;
  cudajit_error *error = NULL;
  if (!is_native && device != graph->device)
    error = cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "the capture belongs to another handle of %s",
                     device->id);
  else if (!is_native || step->kind == CJ_STEP_LAUNCH) error = keep(graph, step);
  if (!error && is_native) error = run_step(device, step, native);
  drop_reference(graph);
  return error;
}

cudajit_graph *cj_capture_get(cj_capture *capture) {
  if (!capture->graph) return NULL;
  cj_lock_take(&capture->lock);
  cudajit_graph *graph = capture->graph;
  if (graph && graph->origin) atomic_fetch_add(&graph->references, 1);
  else graph = NULL;
  cj_lock_give(&capture->lock);
  return graph;
}

void cj_capture_set(cj_capture *capture, cudajit_graph *graph) {
  if (!graph && !capture->graph) return;
  cj_lock_take(&capture->lock);
  cudajit_graph *old = atomic_exchange(&capture->graph, graph);
  cj_lock_give(&capture->lock);
  drop_reference(old);
}

cudajit_error *cj_refuse_capture(cudajit_stream *stream, const char *action) {
  cudajit_graph *graph = stream ? cj_capture_get(&stream->capture) : NULL;
  if (!graph) return NULL;
  drop_reference(graph);
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                  "cannot %s while the stream is capturing a graph; call cudajit_capture_end first",
                  action);
}

cudajit_error *cj_capture_join(cudajit_stream *stream, cudajit_event *event) {
  cudajit_graph *graph = cj_capture_get(&event->capture);
  if (!graph) return NULL;
  cudajit_graph *own = cj_capture_get(&stream->capture);
  bool differs = own && own != graph;
  drop_reference(own);
  if (!differs) {
    cj_capture_set(&stream->capture, graph);
    return NULL;
  }
  drop_reference(graph);
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                  "the stream and the event are part of two different captures");
}

cudajit_error *cudajit_capture_begin(cudajit_stream *stream) {
  CJ_REQUIRE(stream);
  CJ_TRY(cj_refuse_capture(stream, "begin a capture"));
  cudajit_graph *graph = calloc(1, sizeof *graph);
  if (!graph) return cj_out_of_memory();
  const cj_backend *backend = stream->device->backend;
  cudajit_error *error = backend->capture_begin ? backend->capture_begin(stream) : NULL;
  if (error) {
    free(graph);
    return error;
  }
  graph->device = cj_device_retain(stream->device);
  // One reference is the stream's, and the other becomes the caller's when the capture ends.
  atomic_init(&graph->references, 2);
  atomic_init(&graph->origin, stream);
  cj_capture_set(&stream->capture, graph);
  return NULL;
}

// Returns the graph if this stream had begun its capture.
static cudajit_graph *close_capture(cudajit_stream *stream) {
  cudajit_graph *graph = cj_capture_get(&stream->capture);
  if (!graph) return NULL;
  cj_lock_take(&graph->lock);
  bool began = graph->origin == stream;
  if (began) graph->origin = NULL;
  cj_lock_give(&graph->lock);
  drop_reference(graph);
  return began ? graph : NULL;
}

cudajit_error *cudajit_capture_end(cudajit_stream *stream, cudajit_graph **graph) {
  CJ_RESULT(graph);
  CJ_REQUIRE(stream);
  cudajit_graph *made = close_capture(stream);
  if (!made)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: this stream has begun no capture",
                    __func__);
  const cj_backend *backend = stream->device->backend;
  cudajit_error *error = backend->capture_end ? backend->capture_end(stream, &made->native) : NULL;
  if (error) cudajit_graph_release(made);
  else *graph = made;
  return error;
}

void cj_capture_abandon(cudajit_stream *stream) {
  cudajit_graph *graph = NULL;
  if (stream->capture.graph) cudajit_error_free(cudajit_capture_end(stream, &graph));
  cudajit_graph_release(graph);
  cj_capture_set(&stream->capture, NULL);
}

cudajit_error *cudajit_graph_launch(cudajit_graph *graph, cudajit_stream *stream) {
  CJ_REQUIRE(graph);
  cudajit_device *device = graph->device;
  void *native;
  CJ_TRY(cj_stream_on(device, stream, &native));
  CJ_TRY(cj_refuse_capture(stream, "launch a graph"));
  if (device->backend->graph_launch)
    return device->backend->graph_launch(device, graph->native, native);
  for (const kept_step *each = graph->first; each; each = each->next)
    CJ_TRY(run_step(device, &each->step, native));
  return NULL;
}

void cudajit_graph_release(cudajit_graph *graph) {
  if (!graph) return;
  if (graph->native) graph->device->backend->graph_destroy(graph->device, graph->native);
  for (kept_step *each = graph->first, *next; each; each = next) {
    next = each->next;
    free_step(each);
  }
  cudajit_device_release(graph->device);
  drop_reference(graph);
}
