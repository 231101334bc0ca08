// Tries candidates in batches. A batch is compiled in parallel, and then checked and timed while
// nothing else of ours runs. The fastest few meet in a final, in which they take turns.
#include "base/cancel.h"
#include "base/error.h"
#include "cache/cache.h"
#include "tune/model.h"
#include "tune/tuning.h"

#include <string.h>

// The sizes of the batches do not depend on the number of cores, so neither does the search.
enum { GUIDED_BATCH = 16, LARGEST_BATCH = 64 };
enum { LEAST_TRIALS = 16, MOST_TRIALS = 256 }; // unless the user sets a number
enum { FINALISTS = 4, FINAL_ROUNDS = 5 };

// We repeat the launch of a candidate for about this many milliseconds, unless it is hopeless.
static const double time_for_each = 3;
static const double hopeless = 1.5;
static const double most_for_loading = 0.25; // milliseconds, in the first launch on a GPU

typedef struct {
  cj_trial *trial;
  cudajit_program *program;
  cj_loaded loaded;
} contender;

typedef struct {
  cj_tuning *tuning;
  cj_bench bench;
  cj_buffer samples;
  size_t tried, budget;
  contender leaders[FINALISTS]; // the fastest first
  // The candidates that have ended an earlier search by a fault, and their key in the cache.
  cj_buffer faulty;
  cj_digest faulty_key;
} search;

static void drop(contender *loser) {
  cudajit_module_release(loser->loaded.module);
  cudajit_program_release(loser->program);
  *loser = (contender){0};
}

// Leaves in *next whichever contender does not lead.
static void rank(search *s, contender *next) {
  for (contender *place = s->leaders; next->trial && place < s->leaders + FINALISTS; place++)
    if (!place->trial || next->trial->shown.milliseconds < place->trial->shown.milliseconds) {
      contender displaced = *place;
      *place = *next;
      *next = displaced;
    }
}

static size_t launches_for(double milliseconds) {
  if (milliseconds * (double)CJ_MOST_LAUNCHES <= time_for_each) return CJ_MOST_LAUNCHES;
  return (size_t)(time_for_each / milliseconds) | 1;
}

static bool is_hopeless(const search *s, double milliseconds) {
  const cj_trial *best = s->leaders[0].trial;
  return best && milliseconds > hopeless * best->shown.milliseconds;
}

// *time is that of the first launch, which may have had to load the code, or may have been
// disturbed.
static cudajit_error *time_again(search *s, const contender *next, double *time) {
  double first = *time;
  // An OpenCL platform may even compile during the first launch.
  bool is_gpu = strncmp(cudajit_device_describe(s->tuning->device)->id, "cuda:", 5) == 0;
  if (is_gpu && is_hopeless(s, first / 2 - most_for_loading)) return NULL;
  CJ_TRY(cj_bench_time(&s->bench, &next->loaded, 1, time));
  if (first < *time) *time = first;
  if (is_hopeless(s, *time) || launches_for(*time) < 3) return NULL;
  return cj_bench_time(&s->bench, &next->loaded, launches_for(*time), time);
}

static cudajit_error *run(search *s, contender *next, cudajit_error **wrong) {
  cj_tuning *tuning = s->tuning;
  cudajit_trial *shown = &next->trial->shown;
  CJ_TRY(cj_space_launch(&tuning->space, next->trial->candidate, &next->loaded.launch));
  CJ_TRY(cj_load_candidate(tuning->device, &tuning->desc, next->program, &next->loaded));
  shown->usage = *cudajit_kernel_resources(next->loaded.kernel);
  double time = 0;
  CJ_TRY(cj_bench_check(&s->bench, &next->loaded, &time, wrong));
  if (!*wrong) CJ_TRY(time_again(s, next, &time));
  // A time of 0 would stand for a failure.
  if (!*wrong) shown->milliseconds = time > 1e-6 ? time : 1e-6;
  return NULL;
}

static bool was_faulty(const search *s, cj_candidate candidate) {
  for (size_t at = 0; at + sizeof candidate <= s->faulty.size; at += sizeof candidate)
    if (memcmp(s->faulty.data + at, &candidate, sizeof candidate) == 0) return true;
  return false;
}

// Returns an error if the device cannot go on after the trial's failure.
static cudajit_error *survive(search *s, const cj_trial *trial) {
  cudajit_error_free(cudajit_device_synchronize(s->tuning->device));
  cudajit_error *lost = cudajit_device_synchronize(s->tuning->device);
  if (!lost) return NULL;
  cudajit_error_free(lost);
  const cudajit_cache *cache = s->tuning->compile.cache;
  bool remembers = cache && *cudajit_cache_folder(cache);
  cj_buffer_append(&s->faulty, &trial->candidate, sizeof trial->candidate);
  if (remembers && !s->faulty.failed) cj_cache_write_aside(cache, &s->faulty_key, &s->faulty);
  return cj_driver_error(CUDAJIT_ERROR_KERNEL_FAULT, cudajit_error_driver_code(trial->error),
                         "%s: %s; %s", trial->shown.settings, cudajit_error_message(trial->error),
                         remembers ? "the same tuning in a new process will skip this candidate"
                                   : "add a constraint against this candidate");
}

static void report(search *s, cj_trial *trial) {
  cudajit_tuning *shown = &s->tuning->shown;
  trial->shown.message = cudajit_error_message(trial->error);
  shown->trials = (const cudajit_trial *const *)s->tuning->trials.data;
  shown->trial_count = ++s->tried;
  cj_buffer_append(&s->samples, &(cj_sample){trial->candidate, trial->shown.milliseconds},
                   sizeof(cj_sample));
  const cudajit_tune_desc *desc = &s->tuning->desc;
  if (desc->progress) desc->progress(desc->context, &trial->shown, s->tried, s->budget);
}

static cudajit_error *judge(search *s, contender *next) {
  cj_trial *trial = next->trial;
  if (cj_is_cancelled(s->tuning->compile.cancel))
    return cj_error(CUDAJIT_ERROR_CANCELLED, "the tuning was cancelled");
  bool is_first = !s->leaders[0].trial;
  cudajit_error *wrong = NULL;
  if (trial->error) {
    trial->shown.outcome = was_faulty(s, trial->candidate) ? CUDAJIT_TRIAL_FAILED_TO_RUN
                                                           : CUDAJIT_TRIAL_FAILED_TO_COMPILE;
  } else if ((trial->error = run(s, next, &wrong))) {
    trial->shown.outcome = CUDAJIT_TRIAL_FAILED_TO_RUN;
    CJ_TRY(survive(s, trial));
  } else if ((trial->error = wrong)) {
    trial->shown.outcome = CUDAJIT_TRIAL_WRONG;
  } else {
    if (is_first) CJ_TRY(cj_bench_require_a_change(&s->bench));
    rank(s, next);
  }
  report(s, trial);
  return s->samples.failed ? cj_out_of_memory() : NULL;
}

static cudajit_error *try_batch(search *s, const cj_candidate *candidates, size_t count) {
  cj_trial *trials[LARGEST_BATCH];
  cudajit_program *programs[LARGEST_BATCH] = {0};
  for (size_t i = 0; i < count; i++) {
    if (!(trials[i] = cj_trial_add(s->tuning, candidates[i]))) return cj_out_of_memory();
    if (was_faulty(s, candidates[i]))
      trials[i]->error = cj_error(CUDAJIT_ERROR_KERNEL_FAULT, "it faulted in an earlier tuning");
  }
  cj_compile_trials(s->tuning, trials, count, programs);
  cudajit_error *error = NULL;
  for (size_t i = 0; i < count; i++) {
    contender next = {trials[i], .program = programs[i]};
    if (!error) error = judge(s, &next);
    drop(&next);
  }
  return error;
}

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

// The first candidate always runs first, because it may have to give the reference.
static cudajit_error *try_next_batch(search *s) {
  const cj_space *space = &s->tuning->space;
  size_t left = s->budget - s->tried;
  if (s->budget == space->allowed_count)
    return try_batch(s, space->allowed + s->tried, least(left, LARGEST_BATCH));
  cj_candidate chosen[GUIDED_BATCH] = {space->allowed[0]};
  if (!s->tried) {
    size_t count = least(GUIDED_BATCH, (left + 1) / 2);
    CJ_TRY(cj_model_choose(space, &(cj_sample){chosen[0], 0}, 1, 0, chosen + 1, count - 1));
    return try_batch(s, chosen, count);
  }
  size_t count = least(left, least(GUIDED_BATCH, (s->budget + 5) / 6));
  CJ_TRY(cj_model_choose(space, (const cj_sample *)s->samples.data, s->tried,
                         (double)(s->tried + count) / (double)s->budget, chosen, count));
  return try_batch(s, chosen, count);
}

// The fastest of many measurements is probably a lucky one, and clocks drift during a search.
static cudajit_error *hold_final(search *s, contender **winner) {
  double times[FINALISTS][FINAL_ROUNDS];
  size_t count = 0;
  while (count < FINALISTS && s->leaders[count].trial &&
         !is_hopeless(s, s->leaders[count].trial->shown.milliseconds))
    count++;
  *winner = s->leaders;
  if (count < 2) return NULL;
  size_t launches = launches_for(s->leaders[0].trial->shown.milliseconds);
  for (size_t round = 0; round < FINAL_ROUNDS; round++)
    for (size_t i = 0; i < count; i++)
      CJ_TRY(cj_bench_time(&s->bench, &s->leaders[i].loaded, launches, &times[i][round]));
  for (size_t i = 0; i < count; i++) {
    double time = cj_median(times[i], FINAL_ROUNDS);
    if (time > 0) s->leaders[i].trial->shown.milliseconds = time;
    if (time < (*winner)->trial->shown.milliseconds) *winner = &s->leaders[i];
  }
  return NULL;
}

// A compile error keeps its log and its diagnostics.
static cudajit_error *explain_failure(const search *s) {
  cj_trial *first = *(cj_trial **)s->tuning->trials.data;
  cudajit_error *error = cj_error(cudajit_error_code(first->error),
                                  "none of the %zu candidates that were tried works; with %s: %s",
                                  s->tried, first->shown.settings, first->shown.message);
  if (error == cj_out_of_memory() || !first->error->owner) return error;
  error->log = first->error->log;
  error->diagnostics = first->error->diagnostics;
  error->diagnostic_count = first->error->diagnostic_count;
  error->owner = first->error->owner;
  error->release = first->error->release;
  first->error->owner = NULL;
  first->error->release = NULL;
  return error;
}

static cudajit_error *find_winner(search *s, contender **winner) {
  cj_tuning *tuning = s->tuning;
  CJ_TRY(cj_space_list(&tuning->space, cudajit_device_describe(tuning->device)));
  size_t count = tuning->shown.candidate_count = tuning->space.allowed_count;
  size_t usual = count / 4 < LEAST_TRIALS ? LEAST_TRIALS : least(count / 4, MOST_TRIALS);
  s->budget = least(count, tuning->desc.max_trials ? tuning->desc.max_trials : usual);
  CJ_TRY(cj_bench_open(&s->bench));
  while (s->tried < s->budget) CJ_TRY(try_next_batch(s));
  return s->leaders[0].trial ? hold_final(s, winner) : explain_failure(s);
}

cudajit_error *cj_search(cj_tuning *tuning, const cj_trial **best, cudajit_program **program) {
  search s = {tuning, .bench = {tuning->device, .desc = &tuning->desc}, .faulty_key = tuning->key};
  s.faulty_key.bytes[0] ^= 1;
  const cudajit_cache *cache = tuning->compile.cache;
  if (cache && !cj_cache_read_aside(cache, &s.faulty_key, &s.faulty)) cj_buffer_free(&s.faulty);
  contender *winner = NULL;
  cudajit_error *error = find_winner(&s, &winner);
  cudajit_error *closing = cj_bench_close(&s.bench);
  if (error) cudajit_error_free(closing);
  else error = closing;
  if (!error && winner) {
    *best = winner->trial;
    *program = winner->program;
    winner->program = NULL;
  }
  for (size_t i = 0; i < FINALISTS; i++) drop(&s.leaders[i]);
  cj_buffer_free(&s.faulty);
  cj_buffer_free(&s.samples);
  return error;
}
