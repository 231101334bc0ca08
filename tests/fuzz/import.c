// A program that was imported can be saved and restored, and each of its kernels has a name.
#include "cudajit.h"
#include "fuzz.h"

static void try_input(char *bytes, size_t size) {
  cudajit_program *program, *restored;
  cudajit_error *error = cudajit_program_import(bytes, size, &program);
  cudajit_error_free(error);
  if (error) return;
  const void *saved = cudajit_program_save(program, &size);
  HOLDS(!cudajit_program_restore(saved, size, &restored));
  for (size_t i = 0; i < cudajit_program_kernel_count(program); i++)
    HOLDS(*cudajit_program_kernel(restored, i)->symbol);
  cudajit_program_release(program);
  cudajit_program_release(restored);
}
