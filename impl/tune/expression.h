// Evaluates C's integer expressions, with min and max, in 64 bits.
#ifndef CJ_EXPRESSION_H
#define CJ_EXPRESSION_H

#include "cudajit.h"

#include <stdbool.h>

typedef struct {
  const char *name;
  bool is_number;
  int64_t value;
} cj_variable;

typedef struct {
  const cj_variable *items;
  size_t count;
} cj_variables;

// Evaluates from one to `most` expressions that are separated by commas. The other values are left
// as they are.
cudajit_error *cj_evaluate(const char *text, cj_variables variables, int64_t *values, size_t most);

// Returns the length of the C identifier that the text starts with.
size_t cj_name_length(const char *text);

#endif
