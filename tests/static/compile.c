// Compiles its standard input for sm_90, and prints the PTX.
#include "cudajit.h"

#include <stdio.h>

int main(void) {
  static char source[1 << 20];
  cudajit_compile_desc desc = {.struct_size = sizeof desc, .source = source, .target = "sm_90"};
  desc.source_size = fread(source, 1, sizeof source - 1, stdin);
  cudajit_program *program;
  cudajit_error *error = cudajit_compile(&desc, &program);
  fputs(error ? cudajit_error_message(error) : cudajit_program_ptx(program, NULL), stdout);
  return error != NULL;
}
