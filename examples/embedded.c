// Runs a kernel that cudajit_embed compiled during the build: see CMakeLists.txt.
#include "scale.cudajit.h"

#include <stdio.h>

int main(void) {
  float values[4] = {1, 2, 3, 4};
  cudajit_device *gpu = NULL;
  cudajit_module *module = NULL;
  cudajit_kernel *kernel = NULL;
  void *memory = NULL;

  cudajit_error *error = cudajit_device_open("cuda", &gpu);
  if (!error) error = scale_load(gpu, &module);
  if (!error) error = cudajit_module_kernel(module, "scale<float>", &kernel);
  if (!error) error = cudajit_alloc(gpu, sizeof values, &memory);
  if (!error) error = cudajit_upload(gpu, memory, values, sizeof values, NULL);
  cudajit_launch_desc launch = {.struct_size = sizeof launch, .grid = {1}, .block = {4}};
  cudajit_arg args[] = {cudajit_arg_pointer(memory), cudajit_arg_f32(10)};
  if (!error) error = cudajit_launch(kernel, &launch, args, 2);
  if (!error) error = cudajit_download(gpu, values, memory, sizeof values, NULL);

  if (error) fprintf(stderr, "%s\n", cudajit_error_message(error));
  else
    printf("4 * 10 = %g, by the program for %s\n", values[3],
           cudajit_program_target(cudajit_module_program(module)));
  cudajit_error_free(error);
  cudajit_error_free(cudajit_free(gpu, memory));
  cudajit_module_release(module);
  cudajit_device_release(gpu);
  return values[3] != 40;
}
