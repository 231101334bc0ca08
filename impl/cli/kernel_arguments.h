// Turns words into a kernel's arguments, for `cudajit run` and `cudajit tune`.
#ifndef KERNEL_ARGUMENTS_H
#define KERNEL_ARGUMENTS_H

#include "cli.h"
#include "npy.h"

typedef struct {
  npy_array array;
  const char *source; // the file or the layout that it starts as
  const char *output; // NULL unless it is a result
  void *memory;
} argument;

void parse_counts(const char *option, const char *text, uint32_t *counts, size_t most);
// The argument's kind and size say what to read.
bool parse_number(const char *word, cudajit_arg *arg);

bool names_array(const char *word);
npy_array read_array(const char *path);
// The file must have as many bytes as the thing of that name.
npy_array read_value(const char *path, const char *name, size_t size);
// Puts an array on the device.
void prepare_array(cudajit_device *device, char *word, argument *made);
void check_element(const cudajit_param_info *param, const argument *made);
void write_result(cudajit_device *device, argument *result);

#endif
