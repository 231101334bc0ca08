// Stands in for library.c on a system for which we compile no plain C and C++.
#include "base/error.h"

static cudajit_error *absent(void) {
  return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "plain C and C++ can be loaded only on Linux");
}

cudajit_error *cudajit_library_load(cudajit_program *program, const cudajit_symbol *symbols,
                                    size_t symbol_count, cudajit_library **library) {
  (void)program, (void)symbols, (void)symbol_count;
  CJ_RESULT(library);
  return absent();
}

cudajit_error *cudajit_library_function(cudajit_library *library, const char *name,
                                        cudajit_function *function) {
  (void)library, (void)name;
  CJ_RESULT(function);
  return absent();
}

cudajit_error *cudajit_library_variable(cudajit_library *library, const char *name, void **memory,
                                        size_t *size) {
  (void)library, (void)name;
  if (size) *size = 0;
  CJ_RESULT(memory);
  return absent();
}

void cudajit_library_release(cudajit_library *library) { (void)library; }
