// The model is a Gaussian process over the logarithm of the time. It gives each untried candidate a
// prediction and an uncertainty, and we choose those that may turn out best.
#include "tune/model.h"

#include "base/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// These two bound the model's time and memory in a large space.
enum { MOST_SAMPLES = 256, MOST_UNTRIED = 2048 };
// Besides the parameters, a candidate's features are its threads in a block and its blocks.
enum { MOST_FEATURES = CJ_MOST_PARAMETERS + 2 };

static const double noise = 0.01;   // the variance of a time that the features do not explain
static const double reach = 0.6;    // the distance at which candidates stop being alike
static const double slowest = 3;    // the model does not care how much slower than this one is
static const double boldness = 1.5; // standard deviations that an uncertain one gains at the start

typedef struct {
  cj_candidate candidate;
  double features[MOST_FEATURES]; // each from 0 to 1
  double mean, variance;
  bool is_known;
} point;

typedef struct {
  const cj_space *space;
  point *points; // the samples, and then some untried candidates
  size_t count;
  double *factors; // the Cholesky factor of the covariance, with a row for each known point
  size_t known_count;
} model;

// Half of the likeness is for the features one by one, which lets the model learn what a value does
// from candidates that differ in all else. The other half is for their interplay.
static double likeness(const model *m, const point *a, const point *b) {
  size_t parameters = m->space->names.count;
  double count = (double)parameters + 2;
  double single = 0;
  double squares = 0;
  for (size_t i = 0; i < parameters + 2; i++) {
    double distance = fabs(a->features[i] - b->features[i]);
    if (i < parameters && !m->space->parameters[i].is_numeric) distance = distance > 0;
    distance /= reach;
    single += exp(-distance * distance);
    squares += distance * distance;
  }
  return (single / count + exp(-2 * squares / count)) / 2;
}

static void learn(model *m, size_t index, double value) {
  point *known = &m->points[index];
  double *row = m->factors + m->known_count * m->count;
  for (size_t i = 0; i < m->count; i++) row[i] = likeness(m, known, &m->points[i]);
  for (const double *earlier = m->factors; earlier < row; earlier += m->count)
    for (size_t i = 0; i < m->count; i++) row[i] -= earlier[index] * earlier[i];
  double deviation = sqrt(known->variance + noise);
  double surprise = (value - known->mean) / deviation;
  for (size_t i = 0; i < m->count; i++) {
    row[i] /= deviation;
    m->points[i].mean += row[i] * surprise;
    m->points[i].variance = fmax(0, m->points[i].variance - row[i] * row[i]);
  }
  known->is_known = true;
  m->known_count++;
}

// Numbers are placed by their rank, since sizes usually double from one value to the next.
static double place_of(const cj_parameter *parameter, size_t position) {
  const int64_t *numbers = (const int64_t *)parameter->numbers.data;
  size_t rank = parameter->is_numeric ? 0 : position;
  for (size_t i = 0; parameter->is_numeric && i < parameter->values.count; i++)
    rank += numbers[i] < numbers[position];
  return (double)rank;
}

static cudajit_error *describe(model *m) {
  size_t parameters = m->space->names.count;
  for (point *each = m->points; each < m->points + m->count; each++) {
    for (size_t i = 0; i < parameters; i++)
      each->features[i] =
          place_of(&m->space->parameters[i], cj_space_position(m->space, each->candidate, i));
    cudajit_launch_desc launch = {0};
    CJ_TRY(cj_space_launch(m->space, each->candidate, &launch));
    for (int axis = 0; axis < 3; axis++) {
      each->features[parameters] += log(launch.block[axis]);
      each->features[parameters + 1] += log(launch.grid[axis]);
    }
    each->variance = 1;
  }
  for (size_t i = 0; i < parameters + 2; i++) {
    double least = INFINITY;
    double most = 0;
    for (const point *each = m->points; each < m->points + m->count; each++)
      least = fmin(least, each->features[i]), most = fmax(most, each->features[i]);
    for (point *each = m->points; each < m->points + m->count; each++)
      each->features[i] = (each->features[i] - least) / fmax(most - least, 1e-3);
  }
  return NULL;
}

static int by_speed(const void *first, const void *second) {
  const cj_sample *a = first;
  const cj_sample *b = second;
  double x = a->milliseconds > 0 ? a->milliseconds : INFINITY;
  double y = b->milliseconds > 0 ? b->milliseconds : INFINITY;
  return x != y ? (x > y) - (x < y) : (a->candidate > b->candidate) - (a->candidate < b->candidate);
}

static bool are_neighbours(const cj_space *space, cj_candidate a, cj_candidate b) {
  size_t differences = 0;
  for (size_t i = 0; differences < 2 && i < space->names.count; i++)
    differences += cj_space_position(space, a, i) != cj_space_position(space, b, i);
  return differences < 2;
}

// Adds all untried candidates if they are few. Otherwise it adds the neighbours of the best one,
// and a scattered selection of the others, which changes from call to call.
static void add_untried(model *m, bool *is_taken, size_t sample_count) {
  const cj_space *space = m->space;
  const size_t first = m->count;
  for (size_t i = 0; first && i < space->allowed_count && m->count < first + MOST_UNTRIED / 2; i++)
    if (!is_taken[space->allowed[i]] &&
        are_neighbours(space, space->allowed[i], m->points[0].candidate))
      is_taken[m->points[m->count++].candidate = space->allowed[i]] = true;
  // The stride is a prime above the number of combinations, so it visits each of them once.
  for (uint64_t i = 0; i < space->allowed_count && m->count < first + MOST_UNTRIED; i++) {
    cj_candidate each = space->allowed[(i + sample_count * MOST_UNTRIED) % space->allowed_count *
                                       2654435761U % space->allowed_count];
    if (!is_taken[each]) m->points[m->count++].candidate = each;
  }
}

// The samples are sorted, with the fastest first.
static void learn_samples(model *m, const cj_sample *samples, size_t count) {
  double values[MOST_SAMPLES];
  double mean = 0;
  double variance = 1e-6;
  for (size_t i = 0; i < count; i++) {
    double time = samples[i].milliseconds;
    values[i] = log(time > 0 ? fmin(time / samples[0].milliseconds, slowest) : slowest);
    mean += values[i] / (double)count;
  }
  for (size_t i = 0; i < count; i++)
    variance += (values[i] - mean) * (values[i] - mean) / (double)count;
  for (size_t i = 0; i < count; i++) learn(m, i, (values[i] - mean) / sqrt(variance));
}

// After each choice, the model takes its own prediction for a measurement. That makes the similar
// candidates less uncertain, so that the next choice goes elsewhere.
static void choose(model *m, double progress, cj_candidate *chosen, size_t count) {
  for (size_t n = 0; n < count; n++) {
    size_t best = 0;
    double lowest = INFINITY;
    for (size_t i = 0; i < m->count; i++) {
      double hope = m->points[i].mean - boldness * (1 - progress) * sqrt(m->points[i].variance);
      if (!m->points[i].is_known && hope < lowest) best = i, lowest = hope;
    }
    chosen[n] = m->points[best].candidate;
    learn(m, best, m->points[best].mean);
  }
}

cudajit_error *cj_model_choose(const cj_space *space, const cj_sample *samples, size_t sample_count,
                               double progress, cj_candidate *chosen, size_t count) {
  size_t used = sample_count < MOST_SAMPLES ? sample_count : MOST_SAMPLES;
  model m = {space, calloc(used + MOST_UNTRIED, sizeof *m.points),
             .factors = malloc((used + count) * (used + MOST_UNTRIED) * sizeof *m.factors)};
  cj_sample *sorted = calloc(sample_count + 1, sizeof *sorted);
  bool *is_taken = calloc(space->combinations, sizeof *is_taken);
  cudajit_error *error = m.points && m.factors && sorted && is_taken ? NULL : cj_out_of_memory();
  if (!error) {
    for (size_t i = 0; i < sample_count; i++) is_taken[(sorted[i] = samples[i]).candidate] = true;
    qsort(sorted, sample_count, sizeof *sorted, by_speed);
    for (; m.count < used; m.count++) m.points[m.count].candidate = sorted[m.count].candidate;
    add_untried(&m, is_taken, sample_count);
    error = describe(&m);
  }
  if (!error) {
    learn_samples(&m, sorted, used);
    choose(&m, progress, chosen, count);
  }
  free(is_taken);
  free(sorted);
  free(m.factors);
  free(m.points);
  return error;
}
