// A tuning while it runs, and its result.
#ifndef CJ_TUNING_H
#define CJ_TUNING_H

#include "base/digest.h"
#include "tune/bench.h"
#include "tune/space.h"

typedef struct {
  cudajit_trial shown;
  cj_candidate candidate;
  cj_buffer settings;
  cudajit_error *error;
  const char *values[CJ_MOST_PARAMETERS];
} cj_trial;

typedef struct {
  cudajit_tuning shown; // first, so that the user's pointer is ours
  // These three are valid only during cudajit_tune.
  cudajit_device *device;
  cudajit_tune_desc desc;
  cudajit_compile_desc compile;
  cj_digest key;
  cj_space space;
  cj_buffer trials; // of pointers to cj_trial
  cj_loaded winner;
} cj_tuning;

// ---- candidates.c

// Adds a trial to the tuning's list. Returns NULL if there is no memory.
cj_trial *cj_trial_add(cj_tuning *tuning, cj_candidate candidate);
void cj_trials_free(cj_tuning *tuning);
// The cache may be NULL.
cudajit_error *cj_compile_candidate(const cj_tuning *tuning, cj_candidate candidate,
                                    cudajit_cache *cache, cudajit_program **program);
// Compiles and assembles in parallel. Each trial gets a program or an error.
void cj_compile_trials(const cj_tuning *tuning, cj_trial *const *trials, size_t count,
                       cudajit_program **programs);

// ---- search.c

// Tries candidates, and gives the best trial and its assembled program.
cudajit_error *cj_search(cj_tuning *tuning, const cj_trial **best, cudajit_program **program);

#endif
