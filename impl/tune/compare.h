// Compares a candidate's output with the reference.
#ifndef CJ_COMPARE_H
#define CJ_COMPARE_H

#include "cudajit.h"

#include <stdbool.h>

// Returns 0 if there is no such format.
size_t cj_element_size(uint32_t format);
// Returns the output's tolerance, or else the default for its format.
double cj_tolerance(const cudajit_tune_output *output);
// Returns the mean magnitude of the finite elements, which cj_outputs_agree needs.
double cj_typical_value(const cudajit_tune_output *output, const void *expected);

typedef struct {
  size_t index;
  double got, expected;
} cj_difference;

// Sets *first if the result is false.
bool cj_outputs_agree(const cudajit_tune_output *output, const void *got, const void *expected,
                      double typical, cj_difference *first);

#endif
