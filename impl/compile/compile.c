#include "base/error.h"

#include "base/process.h"
#include "compile/attempt.h"
#include "compile/names.h"
#include "isolate/isolate.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_DESC_SIZE = offsetof(cudajit_compile_desc, cancel) + sizeof(void *) };

cudajit_error *cudajit_cancel_create(cudajit_cancel **cancel) {
  CJ_REQUIRE(cancel);
  *cancel = calloc(1, sizeof **cancel);
  return *cancel ? NULL : cj_out_of_memory();
}

void cudajit_cancel_request(cudajit_cancel *cancel) {
  if (cancel) atomic_store(&cancel->requested, true);
}

void cudajit_cancel_free(cudajit_cancel *cancel) { free(cancel); }

// Also turns a size of 0 into the text's length.
static cudajit_error *check_file(const char *name, const char *text, size_t *size) {
  if (strnlen(name, PATH_MAX) == PATH_MAX)
    return cj_error(CUDAJIT_ERROR_LIMIT, "the name '%.40s...' is longer than %d bytes", name,
                    PATH_MAX - 1);
  if (!*size) *size = strnlen(text, CJ_MAX_FILE_SIZE + 1);
  if (*size <= CJ_MAX_FILE_SIZE) return NULL;
  return cj_error(CUDAJIT_ERROR_LIMIT, "%s is larger than the limit of %d MiB", name,
                  CJ_MAX_FILE_MIB);
}

cudajit_error *cj_read_compile_descriptor(const cudajit_compile_desc *given,
                                          cudajit_compile_desc *desc) {
  CJ_TRY(cj_read_descriptor("cudajit_compile_desc", given, FIRST_DESC_SIZE, desc, sizeof *desc));
  const struct {
    bool missing;
    const char *name;
  } fields[] = {{!desc->source, "source"},
                {desc->option_count && !desc->options, "options"},
                {desc->header_count && !desc->headers, "headers"},
                {desc->name_expression_count && !desc->name_expressions, "name_expressions"}};
  for (size_t i = 0; i < CJ_COUNT(fields); i++)
    if (fields[i].missing)
      return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "cudajit_compile: %s is NULL",
                      fields[i].name);
  if (!desc->name || !*desc->name) desc->name = "source.cu";
  // Clang would read the host's standard input.
  if (strcmp(desc->name, "-") == 0) desc->name = "./-";
  if (!desc->target || !*desc->target) desc->target = "sm_75";

  for (size_t i = 0; i < desc->header_count; i++) {
    cudajit_header header = desc->headers[i];
    if (!header.name || !header.text)
      return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "headers[%zu].%s is NULL", i,
                      header.name ? "text" : "name");
    CJ_TRY(check_file(header.name, header.text, &header.size));
  }
  CJ_TRY(check_file(desc->name, desc->source, &desc->source_size));
  // Clang knows UTF-16 only by its byte order mark.
  const char *text = desc->source;
  if (desc->source_size >= 4 &&
      (text[0] ? !text[1] && text[2] && !text[3] : text[1] && !text[2] && text[3]))
    return cj_error(CUDAJIT_ERROR_COMPILE, "%s is in UTF-16; save it as UTF-8", desc->name);
  return NULL;
}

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
  return error || !options->ptx || target->cpu || target->opencl
             ? error
             : cj_target_set_ptx(target, options->ptx);
}

static cudajit_error *build_source(const cudajit_compile_desc *desc, const cj_options *options,
                                   cj_buffer *source) {
  cj_buffer_append(source, desc->source, desc->source_size);
  cj_end_source(options, source);
  for (size_t i = 0; i < desc->name_expression_count; i++)
    CJ_TRY(cj_append_name_expression(source, i, desc->name_expressions[i]));
  return source->failed ? cj_out_of_memory() : NULL;
}

static cudajit_error *compile_leniently(cj_attempt *attempt, cudajit_program **program);

// Some projects keep CUDA in files that end in .cl. If it is neither, OpenCL's error stands.
static cudajit_error *try_as_cuda(cj_attempt *attempt, cudajit_error *error,
                                  cudajit_program **program) {
  if (cudajit_error_code(error) != CUDAJIT_ERROR_COMPILE || !attempt->options.language_was_guessed)
    return error;
  attempt->options.language = CJ_CUDA;
  cudajit_error_free(compile_leniently(attempt, program));
  if (!*program) return error;
  cudajit_error_free(error);
  return NULL;
}

static cudajit_error *compile_leniently(cj_attempt *attempt, cudajit_program **program) {
  cudajit_error *error = cj_attempt_run(attempt, program);
  if (cj_is_opencl(&attempt->options)) return try_as_cuda(attempt, error, program);
  // A shortcut can cause an error: a precompiled header does not see what the source declared
  // before it. So only an error that stands without one counts.
  attempt->options.parse_all = true;
  if (cudajit_error_code(error) == CUDAJIT_ERROR_COMPILE && attempt->took_shortcut) {
    cudajit_error_free(error);
    error = cj_attempt_run(attempt, program);
  }
  return error;
}

cudajit_error *cj_attempt_prepare(cj_attempt *attempt) {
  CJ_TRY(cj_choose_language(attempt->desc, attempt->target, &attempt->options));
  return build_source(attempt->desc, &attempt->options, &attempt->source);
}

cudajit_error *cj_compile_afresh(cj_attempt *attempt, cudajit_program **program) {
  return (attempt->desc->isolator ? cj_compile_isolated : compile_leniently)(attempt, program);
}

void cj_attempt_free(cj_attempt *attempt) {
  cj_buffer_free(&attempt->source);
  cj_options_free(&attempt->options);
}

cudajit_error *cudajit_compile(const cudajit_compile_desc *desc, cudajit_program **program) {
  CJ_RESULT(program);
  CJ_REQUIRE(desc);
  cudajit_compile_desc own;
  CJ_TRY(cj_read_compile_descriptor(desc, &own));

  // A thread that was cancelled in here would keep its claims and its worker for ever.
  int cancel_state;
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
  cj_attempt attempt = {.desc = &own};
  cudajit_error *error = cj_options_parse(own.options, own.option_count, &attempt.options);
  if (!error) error = choose_target(own.target, &attempt.options, &attempt.target);
  if (!error) error = cj_attempt_prepare(&attempt);
  if (!error)
    error = (own.cache && !attempt.options.no_cache ? cj_compile_through_cache
                                                    : cj_compile_afresh)(&attempt, program);
  cj_attempt_free(&attempt);
  pthread_setcancelstate(cancel_state, NULL);
  return error;
}
