// Captures work into graphs. A stream refers to a graph while it takes part in its capture, and so
// does an event that was recorded on such a stream.
#ifndef CJ_GRAPH_H
#define CJ_GRAPH_H

#include "run/backend.h"

// One piece of work on a stream, with its arguments checked.
typedef struct {
  enum { CJ_STEP_LAUNCH, CJ_STEP_TRANSFER, CJ_STEP_CALL } kind;
  union {
    struct {
      cudajit_kernel *kernel;
      cudajit_launch_desc desc;
      void **args;
    } launch;
    cj_transfer transfer;
    struct {
      void (*function)(void *);
      void *context;
    } call;
  };
} cj_step;

// Gives the step to the device, or to the graph that the stream is capturing. `stream` may be NULL,
// and `native` is its handle from cj_stream_on.
cudajit_error *cj_queue(cudajit_device *device, cudajit_stream *stream, void *native,
                        const cj_step *step);

// Returns a new reference to the graph, or NULL if there is none or its capture has ended.
cudajit_graph *cj_capture_get(cj_capture *capture);
// Takes over a reference to the graph, which may be NULL.
void cj_capture_set(cj_capture *capture, cudajit_graph *graph);

// If the stream is capturing, this returns an error in which `action` follows "cannot".
cudajit_error *cj_refuse_capture(cudajit_stream *stream, const char *action);
// Makes the stream join the capture that the event was recorded in, if there is one.
cudajit_error *cj_capture_join(cudajit_stream *stream, cudajit_event *event);
// Ends a capture that this stream began, and drops its work.
void cj_capture_abandon(cudajit_stream *stream);

#endif
