// Implements cudajit_tune: checks the descriptor, and takes the winner from the cache or a search.
#include "base/error.h"
#include "base/os/float_mode.h"
#include "base/os/thread.h"
#include "cache/cache.h"
#include "tune/compare.h"
#include "tune/tuning.h"

#include <stdlib.h>
#include <string.h>

// What the cache keeps beside the winner's assembled program.
typedef struct {
  cj_digest code; // of the program as it was compiled, which changes when a header does
  double milliseconds;
  uint64_t candidate, candidate_count;
} note;

typedef struct {
  cj_tuning *tuning;
  note found;
} lookup;

static cudajit_error *require_list(const char *what, const char *const *items, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!items || !items[i])
      return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "cudajit_tune: %s[%zu] is NULL", what, i);
  return NULL;
}

static cudajit_error *check_outputs(const cudajit_tune_desc *desc) {
  if (!desc->outputs || !desc->output_count)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "a tuning needs at least one output, by which it checks the candidates");
  for (size_t i = 0; i < desc->output_count; i++) {
    const cudajit_tune_output *output = &desc->outputs[i];
    size_t element = cj_element_size(output->format);
    if (!output->memory || !element || !output->size || output->size % element ||
        !(output->tolerance >= 0))
      return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                      "output %zu needs memory, a cudajit_format, a size of one or more whole "
                      "elements, and a tolerance that is not negative",
                      i + 1);
  }
  return NULL;
}

static cudajit_error *read_descriptors(cj_tuning *tuning, const cudajit_tune_desc *given) {
  enum {
    FIRST_SIZE = offsetof(cudajit_tune_desc, context) + sizeof(void *),
    FIRST_COMPILE_SIZE = offsetof(cudajit_compile_desc, cancel) + sizeof(void *)
  };
  cudajit_tune_desc *desc = &tuning->desc;
  cudajit_compile_desc *compile = &tuning->compile;
  CJ_TRY(cj_read_descriptor("cudajit_tune_desc", given, FIRST_SIZE, desc, sizeof *desc));
  if (!desc->compile || !desc->block || !desc->size[0] || (desc->arg_count && !desc->args) ||
      (desc->global_count && !desc->globals))
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "cudajit_tune needs compile, block, size[0], and each array that has a count");
  CJ_TRY(cj_read_descriptor("cudajit_compile_desc", desc->compile, FIRST_COMPILE_SIZE, compile,
                            sizeof *compile));
  desc->compile = compile;
  CJ_TRY(require_list("source", &compile->source, 1));
  if (!compile->source_size) compile->source_size = strlen(compile->source);
  if (!compile->target) compile->target = cudajit_device_describe(tuning->device)->target;
  CJ_TRY(require_list("options", compile->options, compile->option_count));
  CJ_TRY(
      require_list("name_expressions", compile->name_expressions, compile->name_expression_count));
  CJ_TRY(require_list("parameters", desc->parameters, desc->parameter_count));
  CJ_TRY(require_list("constraints", desc->constraints, desc->constraint_count));
  return check_outputs(desc);
}

static void hash_list(cj_hasher *hasher, const char *const *items, size_t count) {
  cj_hasher_add(hasher, &count, sizeof count);
  for (size_t i = 0; i < count; i++) cj_hasher_add_text(hasher, items[i] ? items[i] : "");
}

// The key names the model of the device, so that several such devices share their winners.
static cj_digest key_of(const cj_tuning *tuning) {
  const cudajit_tune_desc *desc = &tuning->desc;
  const cudajit_device_info *device = cudajit_device_describe(tuning->device);
  const char *const texts[] = {"tuning",       cudajit_version(),   device->name,
                               device->target, desc->compile->name, desc->compile->target,
                               desc->kernel,   desc->problem,       desc->block,
                               desc->tile,     desc->shared_bytes};
  const uint64_t numbers[] = {device->multiprocessors, device->driver_version, desc->size[0],
                              desc->size[1],           desc->size[2],          desc->max_trials};
  cj_hasher hasher;
  cj_hasher_start(&hasher);
  hash_list(&hasher, texts, CJ_COUNT(texts));
  cj_hasher_add(&hasher, numbers, sizeof numbers);
  cj_hasher_add(&hasher, desc->compile->source, desc->compile->source_size);
  hash_list(&hasher, desc->compile->options, desc->compile->option_count);
  hash_list(&hasher, desc->parameters, desc->parameter_count);
  hash_list(&hasher, desc->constraints, desc->constraint_count);
  for (const cudajit_tune_output *each = desc->outputs; each < desc->outputs + desc->output_count;
       each++) {
    const double check[] = {(double)each->size, each->format, each->tolerance,
                            each->expected != NULL};
    cj_hasher_add(&hasher, check, sizeof check);
  }
  return cj_hasher_finish(&hasher);
}

// Returns false if the candidate does not compile.
static bool digest_code(const cj_tuning *tuning, cj_candidate candidate, cj_digest *digest) {
  cudajit_program *program = NULL;
  cudajit_error_free(cj_compile_candidate(tuning, candidate, tuning->compile.cache, &program));
  if (!program) return false;
  size_t size;
  const void *bytes = cudajit_program_save(program, &size);
  cj_hasher hasher;
  cj_hasher_start(&hasher);
  cj_hasher_add(&hasher, bytes, size);
  *digest = cj_hasher_finish(&hasher);
  cudajit_program_release(program);
  return true;
}

static bool still_holds(void *context, const char *bytes, size_t size) {
  lookup *own = context;
  if (size != sizeof own->found) return false;
  memcpy(&own->found, bytes, size);
  cj_digest now;
  return own->found.candidate < own->tuning->space.combinations &&
         digest_code(own->tuning, (cj_candidate)own->found.candidate, &now) &&
         memcmp(&now, &own->found.code, sizeof now) == 0;
}

static cudajit_error *search(void *context, cj_buffer *kept, cudajit_program **program) {
  lookup *own = context;
  const cj_trial *best = NULL;
  CJ_TRY(cj_search(own->tuning, &best, program));
  own->tuning->shown.best = &best->shown;
  own->found = (note){.milliseconds = best->shown.milliseconds,
                      .candidate = best->candidate,
                      .candidate_count = own->tuning->shown.candidate_count};
  if (!kept) return NULL;
  kept->failed |= !digest_code(own->tuning, best->candidate, &own->found.code);
  cj_buffer_append(kept, &own->found, sizeof own->found);
  return NULL;
}

static cudajit_error *present(cj_tuning *tuning, const note *found, cudajit_program *program) {
  cudajit_tuning *shown = &tuning->shown;
  cj_loaded *winner = &tuning->winner;
  CJ_TRY(cj_space_launch(&tuning->space, (cj_candidate)found->candidate, &winner->launch));
  CJ_TRY(cj_load_candidate(tuning->device, &tuning->desc, program, winner));
  if (!shown->best) {
    cj_trial *best = cj_trial_add(tuning, (cj_candidate)found->candidate);
    if (!best) return cj_out_of_memory();
    best->shown.milliseconds = found->milliseconds;
    best->shown.usage = *cudajit_kernel_resources(winner->kernel);
    shown->best = &best->shown;
  }
  shown->module = winner->module;
  shown->kernel = winner->kernel;
  shown->launch = &winner->launch;
  shown->candidate_count = found->candidate_count;
  return NULL;
}

static cudajit_error *tune(cj_tuning *tuning, const cudajit_tune_desc *desc) {
  CJ_TRY(read_descriptors(tuning, desc));
  tuning->space.desc = &tuning->desc;
  CJ_TRY(cj_space_parse(&tuning->space));
  tuning->key = key_of(tuning);
  lookup own = {.tuning = tuning};
  const cj_cache_request request = {tuning->key, &own, still_holds, search, tuning->compile.cancel};
  cudajit_program *program = NULL;
  CJ_TRY(tuning->compile.cache ? cj_cache_get_or_make(tuning->compile.cache, &request, &program)
                               : search(&own, NULL, &program));
  cudajit_error *error = present(tuning, &own.found, program);
  cudajit_program_release(program);
  return error;
}

cudajit_error *cudajit_tune(cudajit_device *device, const cudajit_tune_desc *desc,
                            cudajit_tuning **tuning) {
  CJ_RESULT(tuning);
  CJ_REQUIRE(device);
  CJ_REQUIRE(desc);
  cj_tuning *made = calloc(1, sizeof *made);
  if (!made) return cj_out_of_memory();
  made->device = device;
  int cancel_state = cj_thread_forbid_cancel();
  cj_float_mode hosts_mode = cj_use_default_float_mode();
  cudajit_error *error = tune(made, desc);
  cj_set_float_mode(hosts_mode);
  cj_thread_restore_cancel(cancel_state);
  if (error) cudajit_tuning_release(&made->shown);
  else *tuning = &made->shown;
  return error;
}

void cudajit_tuning_release(cudajit_tuning *tuning) {
  cj_tuning *whole = (cj_tuning *)tuning;
  if (!whole) return;
  cudajit_module_release(whole->winner.module);
  cj_trials_free(whole);
  cj_space_free(&whole->space);
  free(whole);
}
