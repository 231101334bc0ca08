// Runs fixtures/format-1.cjp, which it is given on standard input, and never compiles.
#include "cudajit.h"

#include <stdio.h>

int main(void) {
  static char bytes[1 << 20];
  size_t size = fread(bytes, 1, sizeof bytes, stdin);
  float value = 3;
  cudajit_program *program = NULL;
  cudajit_device *gpu = NULL;
  cudajit_module *module = NULL;
  cudajit_kernel *kernel = NULL;
  void *memory = NULL;
  cudajit_error *error = cudajit_program_restore(bytes, size, &program);
  if (!error) error = cudajit_device_open(NULL, &gpu);
  if (!error) error = cudajit_module_load(gpu, program, &module);
  if (!error) error = cudajit_module_kernel(module, "scale<Real>", &kernel);
  if (!error) error = cudajit_alloc(gpu, sizeof value, &memory);
  if (!error) error = cudajit_upload(gpu, memory, &value, sizeof value, NULL);
  cudajit_arg args[] = {cudajit_arg_pointer(memory), cudajit_arg_f32(5)};
  if (!error)
    error = cudajit_launch(kernel, &(cudajit_launch_desc){.grid = {1}, .block = {1}}, args, 2);
  if (!error) error = cudajit_download(gpu, &value, memory, sizeof value, NULL);
  if (error) fprintf(stderr, "%s\n", cudajit_error_message(error));
  return value != 16;
}
