// Runs a kernel with line information on the CPU, for a debugger to stop in.
#include "cudajit.h"

int main(void) {
  const char *option = "-lineinfo";
  cudajit_compile_desc compile = {.source = "__global__ void twice(int *values) {\n"
                                            "  int value = values[threadIdx.x];\n"
                                            "  values[threadIdx.x] = 2 * value;\n"
                                            "}\n",
                                  .name = "kernel.cu",
                                  .target = "cpu",
                                  .options = &option,
                                  .option_count = 1};
  cudajit_launch_desc launch = {.grid = {1}, .block = {1}};
  cudajit_program *program;
  cudajit_device *cpu;
  cudajit_module *module;
  cudajit_kernel *kernel;
  int value = 21;
  cudajit_arg argument = cudajit_arg_pointer(&value);
  return cudajit_compile(&compile, &program) || cudajit_device_open("cpu", &cpu) ||
         cudajit_module_load(cpu, program, &module) ||
         cudajit_module_kernel(module, "twice", &kernel) ||
         cudajit_launch(kernel, &launch, &argument, 1) || value != 42;
}
