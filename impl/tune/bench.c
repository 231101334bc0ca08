#include "tune/bench.h"

#include "base/error.h"
#include "tune/compare.h"

#include <stdlib.h>
#include <string.h>

static cudajit_error *restore_outputs(const cj_bench *bench) {
  for (size_t i = 0; i < bench->desc->output_count; i++)
    CJ_TRY(cudajit_copy(bench->device, bench->desc->outputs[i].memory, bench->outputs[i].saved,
                        bench->desc->outputs[i].size, bench->stream));
  return NULL;
}

static void expect(cj_bench *bench, size_t index, const void *expected) {
  const cudajit_tune_output *output = &bench->desc->outputs[index];
  cj_bench_output *own = &bench->outputs[index];
  own->expected = expected;
  own->typical = cj_typical_value(output, expected);
  own->screened = cj_screen_prepare(&bench->screen, bench->device, expected, output->size);
}

cudajit_error *cj_bench_open(cj_bench *bench) {
  const cudajit_tune_desc *desc = bench->desc;
  bench->outputs = calloc(desc->output_count, sizeof *bench->outputs);
  bench->args = calloc(desc->arg_count + 1, sizeof *bench->args);
  if (!bench->outputs || !bench->args) return cj_out_of_memory();
  CJ_TRY(cudajit_device_synchronize(bench->device));
  CJ_TRY(cudajit_stream_create(bench->device, &bench->stream));
  size_t largest = 1;
  for (size_t i = 0; i < desc->output_count; i++) {
    const cudajit_tune_output *output = &desc->outputs[i];
    cj_bench_output *own = &bench->outputs[i];
    CJ_TRY(cudajit_alloc(bench->device, output->size, &own->saved));
    CJ_TRY(cudajit_copy(bench->device, own->saved, output->memory, output->size, NULL));
    if (output->size > largest) largest = output->size;
  }
  bench->has_saved = true;
  for (size_t i = 0; i < CJ_COUNT(bench->events); i++)
    CJ_TRY(cudajit_event_create(bench->device, &bench->events[i]));
  // The copies that only save time come last, so that they cannot take the others' memory.
  for (size_t i = 0; i < desc->output_count; i++)
    if (desc->outputs[i].expected) expect(bench, i, desc->outputs[i].expected);
  bench->got = malloc(largest);
  return bench->got ? NULL : cj_out_of_memory();
}

cudajit_error *cj_bench_close(cj_bench *bench) {
  cudajit_error *error = bench->has_saved ? restore_outputs(bench) : NULL;
  if (bench->has_saved && !error) error = cudajit_stream_synchronize(bench->stream);
  for (size_t i = 0; bench->outputs && i < bench->desc->output_count; i++) {
    cudajit_error_free(cudajit_free(bench->device, bench->outputs[i].saved));
    cudajit_error_free(cudajit_free(bench->device, bench->outputs[i].screened));
    free(bench->outputs[i].reference);
  }
  for (size_t i = 0; i < CJ_COUNT(bench->events); i++) cudajit_event_release(bench->events[i]);
  cj_screen_close(&bench->screen, bench->device);
  free(bench->got);
  cudajit_stream_release(bench->stream);
  free(bench->outputs);
  free(bench->args);
  return error;
}

static cudajit_error *fill_global(cudajit_device *device, cudajit_module *module,
                                  const cudajit_tune_global *global) {
  void *memory;
  size_t size;
  CJ_TRY(cudajit_module_global(module, global->name, &memory, &size));
  if (global->size > size)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s has %zu bytes, and was given %zu",
                    global->name, size, global->size);
  return cudajit_upload(device, memory, global->data, global->size, NULL);
}

cudajit_error *cj_load_candidate(cudajit_device *device, const cudajit_tune_desc *desc,
                                 cudajit_program *program, cj_loaded *loaded) {
  size_t count = cudajit_program_kernel_count(program);
  if (!desc->kernel && count != 1)
    return cj_error(CUDAJIT_ERROR_NOT_FOUND, "the source has %zu kernels; name the one to tune",
                    count);
  CJ_TRY(cudajit_module_load(device, program, &loaded->module));
  for (size_t i = 0; i < desc->global_count; i++)
    CJ_TRY(fill_global(device, loaded->module, &desc->globals[i]));
  const char *name = desc->kernel ? desc->kernel : cudajit_program_kernel(program, 0)->symbol;
  return cudajit_module_kernel(loaded->module, name, &loaded->kernel);
}

// A 64-bit number takes the type of its parameter if it fits. The launch checks all else.
static cudajit_arg convert(cudajit_arg arg, const cudajit_param_info *param) {
  bool is_integer = arg.kind == CUDAJIT_KIND_INTEGER;
  if (arg.size != sizeof(int64_t) || (!is_integer && arg.kind != CUDAJIT_KIND_FLOAT)) return arg;
  double real = is_integer ? (double)arg.value.i64 : arg.value.f64;
  if (param->kind == CUDAJIT_KIND_FLOAT)
    return param->size == sizeof(float) ? cudajit_arg_f32((float)real) : cudajit_arg_f64(real);
  if (is_integer && param->kind == CUDAJIT_KIND_LOCAL) arg.kind = CUDAJIT_KIND_LOCAL;
  if (is_integer && param->kind == CUDAJIT_KIND_INTEGER && param->size < sizeof(int64_t)) {
    int64_t limit = INT64_C(1) << 8 * param->size;
    if (arg.value.i64 >= -limit / 2 && arg.value.i64 < limit) arg.size = (uint32_t)param->size;
  }
  return arg;
}

static cudajit_error *launch(cj_bench *bench, const cj_loaded *loaded) {
  const cudajit_kernel_info *info = cudajit_kernel_describe(loaded->kernel);
  const cudajit_tune_desc *desc = bench->desc;
  for (size_t i = 0; i < desc->arg_count; i++)
    bench->args[i] =
        i < info->param_count ? convert(desc->args[i], info->params[i]) : desc->args[i];
  cudajit_launch_desc on_stream = loaded->launch;
  on_stream.stream = bench->stream;
  return cudajit_launch(loaded->kernel, &on_stream, bench->args, desc->arg_count);
}

static cudajit_error *check_output(cj_bench *bench, size_t index, cudajit_error **wrong) {
  const cudajit_tune_output *output = &bench->desc->outputs[index];
  const cj_bench_output *own = &bench->outputs[index];
  bool passes = false;
  if (own->screened)
    CJ_TRY(
        cj_screen_run(&bench->screen, bench->device, output, own->screened, own->typical, &passes));
  if (passes) return NULL;
  CJ_TRY(cudajit_download(bench->device, bench->got, output->memory, output->size, NULL));
  cj_difference first;
  if (!cj_outputs_agree(output, bench->got, own->expected, own->typical, &first))
    *wrong = cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "element %zu of output %zu is %.9g, not %.9g",
                      first.index, index + 1, first.got, first.expected);
  return NULL;
}

static cudajit_error *take_reference(cj_bench *bench, size_t index) {
  const cudajit_tune_output *output = &bench->desc->outputs[index];
  cj_bench_output *own = &bench->outputs[index];
  if (!own->reference && !(own->reference = malloc(output->size))) return cj_out_of_memory();
  CJ_TRY(cudajit_download(bench->device, own->reference, output->memory, output->size, NULL));
  expect(bench, index, own->reference);
  return NULL;
}

cudajit_error *cj_bench_check(cj_bench *bench, const cj_loaded *loaded, double *milliseconds,
                              cudajit_error **wrong) {
  CJ_TRY(cj_bench_time(bench, loaded, 1, milliseconds));
  for (size_t i = 0; !*wrong && i < bench->desc->output_count; i++)
    if (bench->outputs[i].expected) CJ_TRY(check_output(bench, i, wrong));
  for (size_t i = 0; !*wrong && i < bench->desc->output_count; i++)
    if (!bench->outputs[i].expected) CJ_TRY(take_reference(bench, i));
  return NULL;
}

cudajit_error *cj_bench_require_a_change(cj_bench *bench) {
  cudajit_error *differs = NULL;
  CJ_TRY(restore_outputs(bench));
  CJ_TRY(cudajit_stream_synchronize(bench->stream));
  for (size_t i = 0; !differs && i < bench->desc->output_count; i++)
    CJ_TRY(check_output(bench, i, &differs));
  if (differs) return cudajit_error_free(differs), NULL;
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                  "the outputs match the reference before the kernel runs, so a candidate that "
                  "does nothing would win; give them other contents, or other inputs");
}

static int by_time(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double cj_median(double *times, size_t count) {
  qsort(times, count, sizeof *times, by_time);
  return times[(count - 1) / 2];
}

// All launches are queued before we wait, so that a GPU does not idle between two events.
cudajit_error *cj_bench_time(cj_bench *bench, const cj_loaded *loaded, size_t count,
                             double *median) {
  double times[CJ_MOST_LAUNCHES];
  for (size_t i = 0; i < count; i++) {
    CJ_TRY(restore_outputs(bench));
    CJ_TRY(cudajit_event_record(bench->events[2 * i], bench->stream));
    CJ_TRY(launch(bench, loaded));
    CJ_TRY(cudajit_event_record(bench->events[2 * i + 1], bench->stream));
  }
  CJ_TRY(cudajit_stream_synchronize(bench->stream));
  for (size_t i = 0; i < count; i++)
    CJ_TRY(cudajit_event_elapsed(bench->events[2 * i], bench->events[2 * i + 1], &times[i]));
  *median = cj_median(times, count);
  return NULL;
}
