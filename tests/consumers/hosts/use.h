/* What every host does: compile a kernel, survive a fatal error in LLVM, and compile again. It is
 * C99 and C++98. Returns 0 when all went well. */
#include "cudajit.h"

#include <stdio.h>
#include <string.h>

static int compiles_to(const char *source, cudajit_code code, const char *text) {
  cudajit_compile_desc desc;
  cudajit_program *program;
  memset(&desc, 0, sizeof desc);
  desc.struct_size = sizeof desc;
  desc.source = source;
  cudajit_error *error = cudajit_compile(&desc, &program);
  const char *got = error ? cudajit_error_message(error) : cudajit_program_ptx(program, NULL);
  int right = cudajit_error_code(error) == code && strstr(got, text);
  if (!right) fprintf(stderr, "expected '%s' in: %s\n", text, got);
  cudajit_error_free(error);
  cudajit_program_release(program);
  return right;
}

static int use_cudajit(void) {
  const char *good = "__global__ void k(float *x) { *x = cbrtf(*x); }";
  const char *fatal = "int sum(int, int) __asm__(\"llvm.nvvm.redux.sync.add\");"
                      "__global__ void k(int *p) { *p = sum(*p, -1); }";
  return !(compiles_to(good, CUDAJIT_OK, ".entry _Z1kPf(") &&
           compiles_to(fatal, CUDAJIT_ERROR_COMPILE, "LLVM cannot compile") &&
           compiles_to(good, CUDAJIT_OK, ".entry _Z1kPf("));
}
