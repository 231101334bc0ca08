// Chooses which candidates to try next, from the times of those that were tried.
#ifndef CJ_MODEL_H
#define CJ_MODEL_H

#include "tune/space.h"

typedef struct {
  cj_candidate candidate;
  double milliseconds; // 0 if it failed
} cj_sample;

// Chooses `count` allowed candidates that are not among the samples; there must be that many. The
// same samples give the same choice. `progress` runs from 0 to 1 over the search, which turns from
// exploring to refining as it goes.
cudajit_error *cj_model_choose(const cj_space *space, const cj_sample *samples, size_t sample_count,
                               double progress, cj_candidate *chosen, size_t count);

#endif
