// Compiles a kernel once, and then makes a faster version of it for each width. It needs no GPU.
#include "cudajit.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(cudajit_error *error) {
  if (error) fprintf(stderr, "%s\n", cudajit_error_message(error)), exit(1);
}

int main(void) {
  const char *source = "__global__ void rows(unsigned *out, unsigned width) {"
                       "  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;"
                       "  out[i] = i / width; }";
  const char *options[] = {"--keep-ir"};
  cudajit_compile_desc compile = {
      .struct_size = sizeof compile, .source = source, .options = options, .option_count = 1};
  cudajit_program *general;
  check(cudajit_compile(&compile, &general));

  for (uint32_t width = 640; width <= 1920; width += 640) {
    cudajit_binding binding = {.index = 1, .value = cudajit_arg_u32(width)};
    cudajit_specialize_desc bind = {.struct_size = sizeof bind,
                                    .kernel = "rows",
                                    .bindings = &binding,
                                    .binding_count = 1,
                                    .block = {256}};
    cudajit_program *special; // loads and launches like any other program
    check(cudajit_specialize(general, &bind, &special));
    printf("width %u: %s\n", width,
           strstr(cudajit_program_ptx(special, NULL), "div.") ? "divides" : "no division");
    cudajit_program_release(special);
  }
  cudajit_program_release(general);
  return 0;
}
