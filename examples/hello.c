#include "cudajit.h"
#include <stdio.h>
#include <stdlib.h>

static void check(cudajit_error *error) {
  if (error) fprintf(stderr, "%s\n", cudajit_error_message(error)), exit(1);
}

int main(int argc, char **argv) {
  cudajit_device *device;
  cudajit_program *program;
  cudajit_module *module;
  cudajit_kernel *kernel;
  void *memory;
  int squares[8];
  const char *source = "__global__ void square(int *out) { int i = threadIdx.x; out[i] = i * i; }";
  cudajit_compile_desc compile = {.struct_size = sizeof compile, .source = source};
  cudajit_launch_desc launch = {.struct_size = sizeof launch, .grid = {1}, .block = {8}};

  check(cudajit_device_open(argc > 1 ? argv[1] : "any", &device)); // a GPU, or else the CPU
  compile.target = cudajit_device_describe(device)->target;
  check(cudajit_compile(&compile, &program));
  check(cudajit_module_load(device, program, &module));
  check(cudajit_module_kernel(module, "square", &kernel));
  check(cudajit_alloc(device, sizeof squares, &memory));
  check(cudajit_launch(kernel, &launch, (cudajit_arg[]){cudajit_arg_pointer(memory)}, 1));
  check(cudajit_download(device, squares, memory, sizeof squares, NULL));
  printf("7 * 7 = %d\n", squares[7]);
  return squares[7] != 49;
}
