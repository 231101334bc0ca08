// Runs candidates on the user's memory, to check their outputs and to time them. Every launch
// starts from the same contents of the outputs.
#ifndef CJ_BENCH_H
#define CJ_BENCH_H

#include "tune/screen.h"

enum { CJ_MOST_LAUNCHES = 15 };

typedef struct {
  void *saved; // a copy, on the device, of what the output held at first
  const void *expected;
  void *reference; // the output of the first candidate, if the user gave none
  void *screened;  // a copy of `expected` on the device, or NULL
  double typical;
} cj_bench_output;

typedef struct {
  cudajit_device *device;
  const cudajit_tune_desc *desc;
  cj_bench_output *outputs;
  cudajit_arg *args;
  cj_screen screen;
  void *got; // room for the largest output
  bool has_saved;
  cudajit_stream *stream;
  cudajit_event *events[2 * CJ_MOST_LAUNCHES];
} cj_bench;

// A candidate on the device.
typedef struct {
  cudajit_module *module;
  cudajit_kernel *kernel;
  cudajit_launch_desc launch;
} cj_loaded;

// Set `device` and `desc` first. Close the bench even if opening fails.
cudajit_error *cj_bench_open(cj_bench *bench);
// Gives the outputs their first contents back.
cudajit_error *cj_bench_close(cj_bench *bench);

// Loads the program, finds the kernel and fills the globals. It leaves `launch` as it is.
cudajit_error *cj_load_candidate(cudajit_device *device, const cudajit_tune_desc *desc,
                                 cudajit_program *program, cj_loaded *loaded);
// Launches the candidate once. Sets *wrong to an error that describes a wrong output, if there is
// one.
cudajit_error *cj_bench_check(cj_bench *bench, const cj_loaded *loaded, double *milliseconds,
                              cudajit_error **wrong);
// Launches the candidate `count` times, and gives the median in milliseconds.
cudajit_error *cj_bench_time(cj_bench *bench, const cj_loaded *loaded, size_t count,
                             double *median);
// Returns an error if the outputs matched the reference before any launch, as then no check can
// fail.
cudajit_error *cj_bench_require_a_change(cj_bench *bench);

// Sorts the times.
double cj_median(double *times, size_t count);

#endif
