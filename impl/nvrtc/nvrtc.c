// Implements NVRTC's functions on top of cudajit.h. This file is built once for the archive, and
// once for each shared library with CUDAJIT_NVRTC_SHARED set to 12 or 13.
#include "nvrtc.h"
#include "cudajit.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#if defined(CUDAJIT_NVRTC_SHARED) && CUDAJIT_NVRTC_SHARED == 12
enum { MAJOR = 12, MINOR = 9, NEWEST_PTX = 88 };
#else
enum { MAJOR = 13, MINOR = 0, NEWEST_PTX = 90 };
#endif

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define NEED_PROGRAM(program)                                                                      \
  if (!(program)) return NVRTC_ERROR_INVALID_PROGRAM
#define NEED(condition)                                                                            \
  if (!(condition)) return NVRTC_ERROR_INVALID_INPUT

struct _nvrtcProgram { // NOLINT(bugprone-reserved-identifier)
  char *source, *name;
  cudajit_header *headers;
  size_t header_count;
  char **expressions;
  size_t expression_count;
  int (*callback)(void *, void *);
  void *payload;

  bool attempted, wants_cubin;
  cudajit_program *compiled, *assembled;
  char *log;
};

const char *nvrtcGetErrorString(nvrtcResult result) {
#define NAME(name) [NVRTC_##name] = "NVRTC_" #name
  static const char *const names[] = {NAME(SUCCESS),
                                      NAME(ERROR_OUT_OF_MEMORY),
                                      NAME(ERROR_PROGRAM_CREATION_FAILURE),
                                      NAME(ERROR_INVALID_INPUT),
                                      NAME(ERROR_INVALID_PROGRAM),
                                      NAME(ERROR_INVALID_OPTION),
                                      NAME(ERROR_COMPILATION),
                                      NAME(ERROR_BUILTIN_OPERATION_FAILURE),
                                      NAME(ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION),
                                      NAME(ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION),
                                      NAME(ERROR_NAME_EXPRESSION_NOT_VALID),
                                      NAME(ERROR_INTERNAL_ERROR),
                                      NAME(ERROR_TIME_FILE_WRITE_FAILED),
                                      NAME(ERROR_NO_PCH_CREATE_ATTEMPTED),
                                      NAME(ERROR_PCH_CREATE_HEAP_EXHAUSTED),
                                      NAME(ERROR_PCH_CREATE),
                                      NAME(ERROR_CANCELLED),
                                      NAME(ERROR_TIME_TRACE_FILE_WRITE_FAILED)};
  return (size_t)result < COUNT(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
  NEED(major && minor);
  *major = MAJOR;
  *minor = MINOR;
  return NVRTC_SUCCESS;
}

static const int supported[] = {50, 52, 53, 60, 61,  62,  70,  72,  75,  80, 86,
                                87, 88, 89, 90, 100, 101, 103, 110, 120, 121};

nvrtcResult nvrtcGetNumSupportedArchs(int *count) {
  NEED(count);
  *count = COUNT(supported);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures) {
  NEED(architectures);
  memcpy(architectures, supported, sizeof supported);
  return NVRTC_SUCCESS;
}

static void forget_result(nvrtcProgram program) {
  cudajit_program_release(program->compiled);
  cudajit_program_release(program->assembled);
  free(program->log);
  program->compiled = program->assembled = NULL;
  program->log = NULL;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  NEED_PROGRAM(program && *program);
  nvrtcProgram own = *program;
  forget_result(own);
  for (size_t i = 0; i < own->header_count; i++) {
    free((char *)own->headers[i].name);
    free((char *)own->headers[i].text);
  }
  for (size_t i = 0; i < own->expression_count; i++) free(own->expressions[i]);
  free(own->headers);
  free((void *)own->expressions);
  free(own->source);
  free(own->name);
  free(own);
  *program = NULL;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *texts,
                               const char *const *names) {
  NEED_PROGRAM(program);
  NEED(source && header_count >= 0 && (!header_count || (texts && names)));
  for (int i = 0; i < header_count; i++) NEED(texts[i] && names[i]);
  nvrtcProgram made = *program = calloc(1, sizeof *made);
  if (!made) return NVRTC_ERROR_OUT_OF_MEMORY;
  made->source = strdup(source);
  made->name = strdup(name && *name ? name : "default_program");
  made->headers = calloc((size_t)header_count + 1, sizeof *made->headers);
  bool whole = made->source && made->name && made->headers;
  for (int i = 0; whole && i < header_count; i++) {
    cudajit_header *header = &made->headers[made->header_count++];
    *header = (cudajit_header){strdup(names[i]), strdup(texts[i]), 0};
    whole = header->name && header->text;
  }
  if (whole) return NVRTC_SUCCESS;
  nvrtcDestroyProgram(program);
  return NVRTC_ERROR_OUT_OF_MEMORY;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression) {
  NEED_PROGRAM(program);
  NEED(expression);
  if (program->attempted) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  char **grown = (char **)realloc((void *)program->expressions,
                                  (program->expression_count + 1) * sizeof *grown);
  if (!grown) return NVRTC_ERROR_OUT_OF_MEMORY;
  program->expressions = grown;
  grown[program->expression_count] = strdup(expression);
  if (!grown[program->expression_count]) return NVRTC_ERROR_OUT_OF_MEMORY;
  program->expression_count++;
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*callback)(void *, void *),
                                 void *payload) {
  NEED_PROGRAM(program);
  NEED(callback);
  program->callback = callback;
  program->payload = payload;
  return NVRTC_SUCCESS;
}

typedef struct {
  cudajit_compile_desc desc;
  cudajit_program *program;
  cudajit_error *error;
} compile_job;

static void *run_job(void *argument) {
  compile_job *job = argument;
  job->error = cudajit_compile(&job->desc, &job->program);
  return NULL;
}

// Calls the flow callback on the caller's thread, at the start and then a hundred times a second.
static void run_watched(compile_job *job, nvrtcProgram program) {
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

// Uses the thread's current context if it has one, and otherwise the first GPU. We keep that GPU
// open, because closing it would destroy a context that took a fraction of a second to create.
static cudajit_error *find_gpu(cudajit_device **borrowed, cudajit_device **gpu) {
  static _Atomic(cudajit_device *) first;
  cudajit_error_free(cudajit_device_wrap_cuda(NULL, borrowed));
  *gpu = *borrowed ? *borrowed : atomic_load(&first);
  if (*gpu) return NULL;
  cudajit_error *error = cudajit_device_open(NULL, gpu);
  cudajit_device *none = NULL;
  if (!error && !atomic_compare_exchange_strong(&first, &none, *gpu)) *borrowed = *gpu;
  return error;
}

// NVRTC writes the PTX version of its own release, and programs use that version's instructions
// freely. For an older driver we use the newest version that it accepts.
static unsigned long newest_ptx(void) {
  cudajit_device *borrowed;
  cudajit_device *gpu;
  cudajit_error_free(find_gpu(&borrowed, &gpu));
  unsigned long ptx =
      gpu ? strtoul(strstr(cudajit_device_describe(gpu)->target, "+ptx") + 4, NULL, 10)
          : NEWEST_PTX;
  cudajit_device_release(borrowed);
  return ptx < NEWEST_PTX ? ptx : NEWEST_PTX;
}

// Logs the error, frees it, and returns the matching nvrtcResult.
static nvrtcResult report(nvrtcProgram program, cudajit_error *error, nvrtcResult otherwise) {
  free(program->log);
  const char *log = cudajit_error_log(error);
  if (asprintf(&program->log, *log ? "%s" : "cudajit: error: %s\n",
               *log ? log : cudajit_error_message(error)) < 0)
    program->log = NULL;
  cudajit_code code = cudajit_error_code(error);
  cudajit_error_free(error);
  if (code == CUDAJIT_ERROR_OUT_OF_MEMORY) return NVRTC_ERROR_OUT_OF_MEMORY;
  return code == CUDAJIT_ERROR_CANCELLED ? NVRTC_ERROR_CANCELLED : otherwise;
}

static bool names_a_real_gpu(int count, const char *const *options) {
  bool real = false;
  for (int i = 0; i < count; i++) {
    const char *option = options[i] + strspn(options[i], " -");
    if (strncmp(option, "arch", 4) == 0 || strncmp(option, "gpu-architecture", 16) == 0)
      real = strstr(strpbrk(option, "= ") || i + 1 == count ? option : options[i + 1], "sm_");
  }
  return real;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count,
                                const char *const *options) {
  NEED_PROGRAM(program);
  NEED(option_count >= 0 && (options || !option_count));
  for (int i = 0; i < option_count; i++) NEED(options[i]);
  forget_result(program);
  program->attempted = true;
  program->wants_cubin = names_a_real_gpu(option_count, options);

  const char **all = (const char **)calloc((size_t)option_count + 2, sizeof *all);
  if (!all) return NVRTC_ERROR_OUT_OF_MEMORY;
  char version[64];
  unsigned long ptx = newest_ptx();
  snprintf(version, sizeof version, "--ptx-version=%lu.%lu", ptx / 10, ptx % 10);
  all[0] = version;
  all[1] = "--language=cuda"; // whatever the file name's extension is
  for (int i = 0; i < option_count; i++) all[i + 2] = options[i];
  compile_job job = {.desc = {.struct_size = sizeof job.desc,
                              .source = program->source,
                              .name = program->name,
                              .target = MAJOR == 12 ? "sm_52" : "sm_75",
                              .options = all,
                              .option_count = (size_t)option_count + 2,
                              .headers = program->headers,
                              .header_count = program->header_count,
                              .name_expressions = (const char *const *)program->expressions,
                              .name_expression_count = program->expression_count}};
  for (int attempt = 0; attempt < 2; attempt++) {
    if (program->callback) run_watched(&job, program);
    else run_job(&job);
    if (attempt || cudajit_error_code(job.error) != CUDAJIT_ERROR_TARGET) break;
    // That PTX version may not support the GPU, so we try again with the GPU's default.
    cudajit_error_free(job.error);
    all[0] = "";
  }
  free((void *)all);

  program->compiled = job.program;
  cudajit_code code = cudajit_error_code(job.error);
  if (code)
    return report(program, job.error,
                  code == CUDAJIT_ERROR_OPTION || code == CUDAJIT_ERROR_TARGET
                      ? NVRTC_ERROR_INVALID_OPTION
                      : NVRTC_ERROR_COMPILATION);
  program->log = strdup(cudajit_program_log(job.program));
  return program->log ? NVRTC_SUCCESS : NVRTC_ERROR_OUT_OF_MEMORY;
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **symbol) {
  NEED_PROGRAM(program);
  NEED(expression && symbol);
  if (!program->compiled) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  size_t i = 0;
  while (i < program->expression_count && strcmp(program->expressions[i], expression) != 0) i++;
  if (i == program->expression_count) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  const cudajit_kernel_info *kernel;
  const cudajit_global_info *global;
  cudajit_error_free(cudajit_program_find_kernel(program->compiled, expression, &kernel));
  cudajit_error_free(cudajit_program_find_global(program->compiled, expression, &global));
  if (!kernel && !global) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
  *symbol = kernel ? kernel->symbol : global->symbol;
  return NVRTC_SUCCESS;
}

static nvrtcResult assemble(nvrtcProgram program) {
  if (!program->compiled || !program->wants_cubin || program->assembled) return NVRTC_SUCCESS;
  cudajit_device *borrowed;
  cudajit_device *gpu;
  cudajit_error *error = find_gpu(&borrowed, &gpu);
  if (!error) error = cudajit_program_assemble(program->compiled, gpu, &program->assembled);
  cudajit_device_release(borrowed);
  if (!error) return NVRTC_SUCCESS;
  char *message;
  if (asprintf(&message,
               "cudajit: error: the driver makes cubins, and could not; the PTX is there: %s\n",
               cudajit_error_message(error)) >= 0) {
    free(program->log);
    program->log = message;
  }
  cudajit_error_free(error);
  return NVRTC_ERROR_COMPILATION;
}

typedef enum { LOG, PTX, CUBIN, CLOSED_FORMAT } output;

// Copies an output to `to`, or returns its size if `to` is NULL.
static nvrtcResult get(nvrtcProgram program, output which, char *to, size_t *size) {
  NEED_PROGRAM(program);
  NEED(to || size);
  const char *bytes = "";
  size_t length = 0;
  if (which == CUBIN) {
    nvrtcResult result = assemble(program);
    if (result) return result;
    bytes = cudajit_program_cubin(program->assembled, &length);
  } else if (which != CLOSED_FORMAT) {
    if (which == PTX) bytes = cudajit_program_ptx(program->compiled, NULL);
    else if (program->log) bytes = program->log;
    length = strlen(bytes) + 1;
  }
  if (size) *size = length;
  else if (to && length) memcpy(to, bytes, length);
  return NVRTC_SUCCESS;
}

#define GETTERS(name, which)                                                                       \
  nvrtcResult nvrtcGet##name##Size(nvrtcProgram program, size_t *size) {                           \
    return get(program, which, NULL, size);                                                        \
  }                                                                                                \
  nvrtcResult nvrtcGet##name(nvrtcProgram program, char *to) {                                     \
    return get(program, which, to, NULL);                                                          \
  }
GETTERS(ProgramLog, LOG)
GETTERS(PTX, PTX)
GETTERS(CUBIN, CUBIN)
GETTERS(LTOIR, CLOSED_FORMAT)
GETTERS(NVVM, CLOSED_FORMAT)
GETTERS(OptiXIR, CLOSED_FORMAT)

static atomic_size_t heap_size = (size_t)256 << 20;

nvrtcResult nvrtcGetPCHHeapSize(size_t *size) {
  NEED(size);
  *size = atomic_load(&heap_size);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcSetPCHHeapSize(size_t size) {
  atomic_store(&heap_size, size);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program) {
  NEED_PROGRAM(program);
  return NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED;
}

nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t *size) {
  return get(program, CLOSED_FORMAT, NULL, size);
}
