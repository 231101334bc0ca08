// The candidates of a tuning. Each has one value of every parameter, and is known by a number: the
// positions of its values are that number's digits.
#ifndef CJ_SPACE_H
#define CJ_SPACE_H

#include "base/buffer.h"
#include "cudajit.h"

enum { CJ_MOST_PARAMETERS = 32 };

typedef uint32_t cj_candidate;

typedef struct {
  cj_strings values;
  cj_buffer numbers; // an int64_t for each value
  bool is_numeric;
  cj_candidate stride;
} cj_parameter;

typedef struct {
  const cudajit_tune_desc *desc;
  cj_strings names;
  cj_parameter parameters[CJ_MOST_PARAMETERS];
  cj_candidate combinations;
  cj_candidate *allowed; // in rising order
  size_t allowed_count;
} cj_space;

// Reads the parameters of space->desc.
cudajit_error *cj_space_parse(cj_space *space);
// Lists the combinations that meet the constraints, and whose block the device allows.
cudajit_error *cj_space_list(cj_space *space, const cudajit_device_info *device);
void cj_space_free(cj_space *space);

size_t cj_space_position(const cj_space *space, cj_candidate candidate, size_t parameter);
const char *cj_space_value(const cj_space *space, cj_candidate candidate, size_t parameter);
cudajit_error *cj_space_launch(const cj_space *space, cj_candidate candidate,
                               cudajit_launch_desc *launch);

#endif
