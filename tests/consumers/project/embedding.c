// Loads the kernels that tests/consumers/project embeds, and prints what it got.
#include "ahead.cudajit.h"
#include "source.cudajit.h"

#include <stdio.h>

static int show(cudajit_error *(*load)(cudajit_device *, cudajit_module **)) {
  cudajit_device *gpu = NULL;
  cudajit_module *module = NULL;
  cudajit_error *error = cudajit_device_open(NULL, &gpu);
  if (!error) error = load(gpu, &module);
  const cudajit_program *program = cudajit_module_program(module);
  if (error) fprintf(stderr, "%s\n", cudajit_error_message(error));
  else printf("%s %s\n", cudajit_program_target(program), cudajit_program_kernel(program, 0)->name);
  return error != NULL;
}

int main(void) { return show(ahead_load) || show(source_load); }
