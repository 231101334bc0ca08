// nvrtcCompileProgram.
#include "dropin.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

typedef struct {
  cudajit_compile_desc desc;
  cudajit_program *program;
  cudajit_error *error;
} compile_job;

static void *run_job(void *argument) {
  compile_job *job = argument;
  job->error = dropin_isolator(&job->desc.isolator);
  if (!job->error) job->error = cudajit_compile(&job->desc, &job->program);
  return NULL;
}

// Calls the flow callback on the caller's thread, at the start and then a hundred times a second.
static void run_watched(compile_job *job, const dropin_program *program) {
  job->error = cudajit_cancel_create(&job->desc.cancel);
  if (job->error) return;
  bool cancelled = program->callback(program->payload, NULL) == 1;
  if (cancelled) cudajit_cancel_request(job->desc.cancel);
  pthread_t thread;
  if (pthread_create(&thread, NULL, run_job, job)) run_job(job);
  else
    while (pthread_tryjoin_np(thread, NULL)) {
      nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
      cancelled = cancelled || program->callback(program->payload, NULL) == 1;
      if (cancelled) cudajit_cancel_request(job->desc.cancel);
    }
  cudajit_cancel_free(job->desc.cancel);
}

// NVRTC writes the PTX version of its own release, and programs use that version's instructions
// freely. For an older driver we use the newest version that it accepts. We ask without starting
// the driver, so that the host can still fork.
static int newest_ptx(void) {
  int (*get_version)(int *);
  cudajit_error_free(
      cudajit_driver_function("cuDriverGetVersion", (cudajit_function *)&get_version));
  int cuda = 0;
  if (!get_version || get_version(&cuda)) return NEWEST_PTX;
  // CUDA 11.0 reads PTX 7.0, and each later release one more, except that 12.6 added none.
  int ptx = (cuda / 1000 - 4) * 10 + cuda % 1000 / 10;
  if (cuda >= 12060 && cuda < 13000) ptx--;
  return ptx < NEWEST_PTX ? ptx : NEWEST_PTX;
}

static nvrtcResult result_for(cudajit_code code) {
  switch (code) {
  case CUDAJIT_OK:
    return NVRTC_SUCCESS;
  case CUDAJIT_ERROR_OUT_OF_MEMORY:
    return NVRTC_ERROR_OUT_OF_MEMORY;
  case CUDAJIT_ERROR_CANCELLED:
    return NVRTC_ERROR_CANCELLED;
  case CUDAJIT_ERROR_OPTION:
  case CUDAJIT_ERROR_TARGET:
    return NVRTC_ERROR_INVALID_OPTION;
  default:
    return NVRTC_ERROR_COMPILATION;
  }
}

// NVRTC marks variables as .visible only in relocatable code, and Jitify finds the others by the
// first word of their line. The driver finds them by name either way.
static bool copy_ptx(dropin_program *program) {
  static const char visible[] = ".visible ";
  char *to = program->ptx = strdup(cudajit_program_ptx(program->compiled, NULL));
  if (!to || program->request.relocatable) return to;
  for (const char *from = to; *from;) {
    if (strncmp(from, ".visible .global ", 17) == 0 || strncmp(from, ".visible .const ", 16) == 0)
      from += strlen(visible);
    size_t length = strcspn(from, "\n");
    length += from[length] == '\n';
    memmove(to, from, length);
    to += length;
    from += length;
  }
  *to = 0;
  return true;
}

static nvrtcResult compile(dropin_program *program) {
  enum { OWN_OPTIONS = 3 };
  size_t count = OWN_OPTIONS + program->options.count;
  const char **all = (const char **)calloc(count, sizeof *all);
  if (!all) return NVRTC_ERROR_OUT_OF_MEMORY;
  char version[64];
  int ptx = newest_ptx();
  snprintf(version, sizeof version, "--ptx-version=%d.%d", ptx / 10, ptx % 10);
  all[0] = version;
  all[1] = "--language=cuda"; // whatever the file name's extension is
  all[2] = MAJOR == 12 ? "--nvrtc=12" : "--nvrtc=13";
  program->request = dropin_read_options(
      program->options.count, (const char *const *)program->options.items, all + OWN_OPTIONS);
  compile_job job = {.desc = {.struct_size = sizeof job.desc,
                              .source = program->source,
                              .name = program->name,
                              .target = MAJOR == 12 ? "sm_52" : "sm_75",
                              .options = all,
                              .option_count = count,
                              .headers = program->headers,
                              .header_count = program->header_count,
                              .name_expressions = (const char *const *)program->expressions.items,
                              .name_expression_count = program->expressions.count}};
  // A cache that cannot be used is no reason to fail.
  const char *folder = secure_getenv("CUDAJIT_CACHE_DIR");
  if (folder && *folder) cudajit_error_free(cudajit_cache_open(NULL, &job.desc.cache));
  for (int attempt = 0; attempt < 2; attempt++) {
    if (program->callback) run_watched(&job, program);
    else run_job(&job);
    if (attempt || cudajit_error_code(job.error) != CUDAJIT_ERROR_TARGET) break;
    // That PTX version may not support the GPU, so we try again with the GPU's default.
    cudajit_error_free(job.error);
    all[0] = "";
  }
  free((void *)all);
  cudajit_cache_release(job.desc.cache);

  program->compiled = job.program;
  bool kept = dropin_log_diagnostics(program, job.error) && (job.error || copy_ptx(program));
  nvrtcResult result = result_for(cudajit_error_code(job.error));
  cudajit_error_free(job.error);
  return kept ? result : NVRTC_ERROR_OUT_OF_MEMORY;
}

static long long microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count,
                                const char *const *options) {
  NEED_PROGRAM(program);
  NEED(option_count >= 0 && (options || !option_count));
  for (int i = 0; i < option_count; i++) NEED(options[i]);
  dropin_program *own = dropin_find(program);
  dropin_request request = dropin_read_options((size_t)option_count, options, NULL);
  if (own) dropin_forget_result(own);
  if (!own || request.closed_option) HAND_ON(nvrtcCompileProgram, program, option_count, options);
  NEED_PROGRAM(own);

  own->attempted = true;
  if (request.closed_option)
    return dropin_log_error(own, "%s asks for %s, a closed format that cudajit cannot make; %s",
                            request.closed_option, request.closed_format, dropin_fallback_remedy())
               ? NVRTC_ERROR_INVALID_OPTION
               : NVRTC_ERROR_OUT_OF_MEMORY;
  for (int i = 0; i < option_count; i++)
    if (!dropin_add_string(&own->options, options[i])) return NVRTC_ERROR_OUT_OF_MEMORY;
  long long start = microseconds();
  nvrtcResult result = compile(own);
  return result ? result : dropin_report_time(own, microseconds() - start);
}
