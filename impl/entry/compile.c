// Implements cudajit_compile. This folder holds the public functions that need more than one of the
// compiler, the cache and a device, so that those three need not know each other.
#include "base/error.h"
#include "base/os/thread.h"
#include "compile/attempt.h"
#include "compile/isolate/isolator.h"
#include "entry/cached_compile.h"
#include "entry/descriptor.h"

#include <string.h>

static cudajit_error *choose_target(const char *name, const cj_options *options,
                                    cj_target *target) {
  if (options->target.size) name = options->target.data;
  cudajit_device *device = NULL;
  if (strcmp(name, "native") == 0) {
    CJ_TRY(cudajit_device_open(NULL, &device));
    name = cudajit_device_describe(device)->target;
  }
  cudajit_error *error = cj_target_parse(name, target);
  cudajit_device_release(device);
  if (error || !options->ptx || target->kind != CJ_TARGET_GPU) return error;
  return cj_target_set_ptx(target, options->ptx);
}

cudajit_error *cudajit_compile(const cudajit_compile_desc *desc, cudajit_program **program) {
  CJ_RESULT(program);
  CJ_REQUIRE(desc);
  cudajit_compile_desc own;
  CJ_TRY(cj_read_compile_descriptor(desc, &own));

  // A thread that was cancelled in here would never release its cache entry or its worker process.
  int cancel_state = cj_thread_forbid_cancel();
  cj_attempt attempt = {.desc = &own};
  cudajit_error *error = cj_options_parse(own.options, own.option_count, &attempt.options);
  if (!error) error = choose_target(own.target, &attempt.options, &attempt.target);
  if (!error) error = cj_attempt_prepare(&attempt);
  cj_compiler *compile = own.isolator ? cj_compile_isolated : cj_compile_in_process;
  if (!error)
    error = own.cache && !attempt.options.no_cache
                ? cj_compile_through_cache(&attempt, compile, program)
                : compile(&attempt, program);
  cj_attempt_free(&attempt);
  cj_thread_restore_cancel(cancel_state);
  return error;
}
