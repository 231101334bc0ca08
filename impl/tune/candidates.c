// Makes the trials and the programs of candidates.
#include "base/error.h"
#include "base/os/process.h"
#include "base/os/thread.h"
#include "tune/tuning.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_THREADS = 64 };

cj_trial *cj_trial_add(cj_tuning *tuning, cj_candidate candidate) {
  cj_trial *trial = calloc(1, sizeof *trial);
  if (trial) cj_buffer_append(&tuning->trials, (const void *)&trial, sizeof(cj_trial *));
  if (!trial || tuning->trials.failed) return free(trial), NULL;
  const cj_space *space = &tuning->space;
  trial->candidate = candidate;
  for (size_t i = 0; i < space->names.count; i++) {
    trial->values[i] = cj_space_value(space, candidate, i);
    cj_buffer_printf(&trial->settings, "%s%s=%s", i ? " " : "", cj_strings_items(&space->names)[i],
                     trial->values[i]);
  }
  trial->shown = (cudajit_trial){cj_buffer_text(&trial->settings), trial->values, .message = ""};
  return trial->settings.failed ? NULL : trial;
}

void cj_trials_free(cj_tuning *tuning) {
  cj_trial **all = (cj_trial **)tuning->trials.data;
  for (size_t i = 0; i < tuning->trials.size / sizeof(cj_trial *); i++) {
    cj_buffer_free(&all[i]->settings);
    cudajit_error_free(all[i]->error);
    free(all[i]);
  }
  cj_buffer_free(&tuning->trials);
}

cudajit_error *cj_compile_candidate(const cj_tuning *tuning, cj_candidate candidate,
                                    cudajit_cache *cache, cudajit_program **program) {
  cudajit_compile_desc desc = tuning->compile;
  const cj_space *space = &tuning->space;
  cj_strings options = {0};
  cj_strings names = {0};
  for (size_t i = 0; i < desc.option_count; i++) cj_strings_add(&options, "%s", desc.options[i]);
  for (size_t i = 0; i < space->names.count; i++)
    cj_strings_add(&options, "-D%s=%s", cj_strings_items(&space->names)[i],
                   cj_space_value(space, candidate, i));
  for (size_t i = 0; i < desc.name_expression_count; i++)
    cj_strings_add(&names, "%s", desc.name_expressions[i]);
  const char *kernel = tuning->desc.kernel;
  if (kernel && strchr(kernel, '<')) cj_strings_add(&names, "%s", kernel);
  desc.options = cj_strings_items(&options);
  desc.option_count = options.count;
  desc.name_expressions = cj_strings_items(&names);
  desc.name_expression_count = names.count;
  desc.cache = cache;
  cudajit_error *error = cj_strings_failed(&options) || cj_strings_failed(&names)
                             ? cj_out_of_memory()
                             : cudajit_compile(&desc, program);
  cj_strings_free(&names);
  cj_strings_free(&options);
  return error;
}

typedef struct {
  const cj_tuning *tuning;
  cj_trial *const *trials;
  cudajit_program **programs;
  size_t count;
  atomic_size_t next;
} batch;

// The losers stay out of the cache, where they would push out programs that are in use.
static void *work(void *context) {
  batch *all = context;
  for (size_t i; (i = all->next++) < all->count;) {
    cj_trial *trial = all->trials[i];
    cudajit_program *program = NULL;
    if (!trial->error)
      trial->error = cj_compile_candidate(all->tuning, trial->candidate, NULL, &program);
    if (!trial->error)
      trial->error = cudajit_program_assemble(program, all->tuning->device, &all->programs[i]);
    cudajit_program_release(program);
  }
  return NULL;
}

void cj_compile_trials(const cj_tuning *tuning, cj_trial *const *trials, size_t count,
                       cudajit_program **programs) {
  batch all = {tuning, trials, programs, count, 0};
  size_t wanted = tuning->desc.threads ? tuning->desc.threads : cj_core_count();
  cj_thread threads[MOST_THREADS];
  size_t started = 0;
  // The calling thread works too, so it does not matter if no other starts.
  while (started + 1 < wanted && started + 1 < count && started < MOST_THREADS &&
         !cj_thread_start(&threads[started], 8 << 20, work, &all))
    started++;
  work(&all);
  while (started) cj_thread_join(threads[--started]);
}
