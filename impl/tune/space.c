#include "tune/space.h"

#include "base/cancel.h"
#include "base/error.h"
#include "tune/expression.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COMBINATIONS = 10000000, MOST_VALUES = 1024 };

static const char spaces[] = " \t\r\n";

static cudajit_error *add_value(cj_parameter *parameter, const char *name, const char *text,
                                size_t length) {
  while (length && strchr(spaces, text[length - 1])) length--;
  if (!length) return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s has an empty value", name);
  if (parameter->values.count == MOST_VALUES)
    return cj_error(CUDAJIT_ERROR_LIMIT, "%s has more than %d values", name, MOST_VALUES);
  for (size_t i = 0; i < parameter->values.count; i++) {
    const char *other = cj_strings_items(&parameter->values)[i];
    if (strncmp(other, text, length) == 0 && !other[length])
      return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s has the value %s twice", name, other);
  }
  char *end;
  errno = 0;
  int64_t number = strtoll(text, &end, 0);
  parameter->is_numeric &= !errno && end == text + length;
  cj_buffer_append(&parameter->numbers, &number, sizeof number);
  cj_strings_add(&parameter->values, "%.*s", (int)length, text);
  return parameter->numbers.failed || cj_strings_failed(&parameter->values) ? cj_out_of_memory()
                                                                            : NULL;
}

static cudajit_error *add_parameter(cj_space *space, const char *text) {
  const char *start = text ? text + strspn(text, spaces) : "";
  size_t length = cj_name_length(start);
  const char *rest = start + length + strspn(start + length, spaces);
  if (!length || *rest != '=')
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "a parameter is written like TILE=16,32,64, not like '%.200s'", start);
  size_t index = space->names.count;
  cj_strings_add(&space->names, "%.*s", (int)length, start);
  if (cj_strings_failed(&space->names)) return cj_out_of_memory();
  const char *const *names = cj_strings_items(&space->names);
  for (size_t i = 0; i < index; i++)
    if (strcmp(names[i], names[index]) == 0)
      return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "two parameters are named %s", names[i]);
  space->parameters[index].is_numeric = true;
  for (; *rest; rest += length) {
    rest += 1 + strspn(rest + 1, spaces);
    length = strcspn(rest, ",");
    CJ_TRY(add_value(&space->parameters[index], names[index], rest, length));
  }
  return NULL;
}

cudajit_error *cj_space_parse(cj_space *space) {
  const cudajit_tune_desc *desc = space->desc;
  if (desc->parameter_count > CJ_MOST_PARAMETERS)
    return cj_error(CUDAJIT_ERROR_LIMIT, "a tuning may have %d parameters, not %zu",
                    CJ_MOST_PARAMETERS, desc->parameter_count);
  for (size_t i = 0; i < desc->parameter_count; i++)
    CJ_TRY(add_parameter(space, desc->parameters[i]));
  uint64_t combinations = 1;
  for (size_t i = desc->parameter_count; i--;) {
    space->parameters[i].stride = (cj_candidate)combinations;
    combinations *= space->parameters[i].values.count;
    if (combinations > MOST_COMBINATIONS)
      return cj_error(CUDAJIT_ERROR_LIMIT, "the parameters have more than %d combinations",
                      MOST_COMBINATIONS);
  }
  space->combinations = (cj_candidate)combinations;
  return NULL;
}

void cj_space_free(cj_space *space) {
  for (size_t i = 0; i < CJ_MOST_PARAMETERS; i++) {
    cj_strings_free(&space->parameters[i].values);
    cj_buffer_free(&space->parameters[i].numbers);
  }
  cj_strings_free(&space->names);
  free(space->allowed);
}

size_t cj_space_position(const cj_space *space, cj_candidate candidate, size_t parameter) {
  return candidate / space->parameters[parameter].stride %
         space->parameters[parameter].values.count;
}

const char *cj_space_value(const cj_space *space, cj_candidate candidate, size_t parameter) {
  return cj_strings_items(
      &space->parameters[parameter].values)[cj_space_position(space, candidate, parameter)];
}

static cj_variables bind(const cj_space *space, cj_candidate candidate, cj_variable *room) {
  for (size_t i = 0; i < space->names.count; i++) {
    const int64_t *numbers = (const int64_t *)space->parameters[i].numbers.data;
    room[i] = (cj_variable){cj_strings_items(&space->names)[i], space->parameters[i].is_numeric,
                            numbers[cj_space_position(space, candidate, i)]};
  }
  return (cj_variables){room, space->names.count};
}

static cudajit_error *require_range(const char *what, int64_t value, int64_t least) {
  if (value >= least && value <= UINT32_MAX) return NULL;
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                  "%s comes to %" PRId64 " for some candidate; add a constraint against that", what,
                  value);
}

cudajit_error *cj_space_launch(const cj_space *space, cj_candidate candidate,
                               cudajit_launch_desc *launch) {
  const cudajit_tune_desc *desc = space->desc;
  cj_variable room[CJ_MOST_PARAMETERS];
  cj_variables variables = bind(space, candidate, room);
  int64_t block[3] = {1, 1, 1};
  int64_t tile[3] = {1, 1, 1};
  int64_t shared_bytes = 0;
  CJ_TRY(cj_evaluate(desc->block, variables, block, 3));
  CJ_TRY(cj_evaluate(desc->tile ? desc->tile : desc->block, variables, tile, 3));
  if (desc->shared_bytes) CJ_TRY(cj_evaluate(desc->shared_bytes, variables, &shared_bytes, 1));
  CJ_TRY(require_range("the shared memory", shared_bytes, 0));
  *launch = (cudajit_launch_desc){sizeof *launch, .shared_bytes = (size_t)shared_bytes};
  for (int axis = 0; axis < 3; axis++) {
    CJ_TRY(require_range("a size of the block", block[axis], 1));
    CJ_TRY(require_range("a size of the tile", tile[axis], 1));
    uint64_t blocks = desc->size[axis] ? (desc->size[axis] - 1) / (uint64_t)tile[axis] + 1 : 1;
    launch->block[axis] = (uint32_t)block[axis];
    // No device takes the largest number either, so the launch fails with the device's limit.
    launch->grid[axis] = blocks < UINT32_MAX ? (uint32_t)blocks : UINT32_MAX;
  }
  return NULL;
}

static cudajit_error *judge(const cj_space *space, cj_candidate candidate, uint32_t most_threads,
                            bool *is_allowed) {
  cj_variable room[CJ_MOST_PARAMETERS];
  cj_variables variables = bind(space, candidate, room);
  *is_allowed = false;
  for (size_t i = 0; i < space->desc->constraint_count; i++) {
    int64_t holds = 0;
    CJ_TRY(cj_evaluate(space->desc->constraints[i], variables, &holds, 1));
    if (!holds) return NULL;
  }
  cudajit_launch_desc launch = {0};
  CJ_TRY(cj_space_launch(space, candidate, &launch));
  *is_allowed = (double)launch.block[0] * launch.block[1] * launch.block[2] <= most_threads;
  return NULL;
}

cudajit_error *cj_space_list(cj_space *space, const cudajit_device_info *device) {
  space->allowed = malloc(space->combinations * sizeof *space->allowed);
  if (!space->allowed) return cj_out_of_memory();
  for (cj_candidate each = 0; each < space->combinations; each++) {
    bool is_allowed = false;
    CJ_TRY(judge(space, each, device->max_threads_per_block, &is_allowed));
    if (is_allowed) space->allowed[space->allowed_count++] = each;
    if (cj_is_cancelled(space->desc->compile->cancel))
      return cj_error(CUDAJIT_ERROR_CANCELLED, "the tuning was cancelled");
  }
  if (space->allowed_count) return NULL;
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                  "no combination meets the constraints with a block of at most %" PRIu32
                  " threads",
                  device->max_threads_per_block);
}
