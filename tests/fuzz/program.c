// Fuzzes saved programs and the ELF objects in them, after correcting their size and checksum.
#include "base/hash.h"
#include "fuzz.h"
#include "run/cpu/object.h"

static uintptr_t anywhere(const void *context, const char *name) {
  return (uintptr_t)context + strlen(name);
}

static void try_input(char *bytes, size_t size) {
  if (size >= 32) {
    memcpy(bytes + 16, &size, 8);
    memcpy(bytes + size - 8, &(uint64_t){cj_hash(bytes, size - 8)}, 8);
  }
  cudajit_program *program;
  cudajit_error_free(cudajit_program_restore(bytes, size, &program));
  if (!program) return;
  size_t saved_size;
  HOLDS(memcmp(cudajit_program_save(program, &saved_size), bytes, size) == 0 && saved_size == size);
  const cudajit_kernel_info *kernel, *found;
  for (size_t i = 0; (kernel = cudajit_program_kernel(program, i)); i++) {
    cj_buffer signature = {0};
    cj_append_signature(&signature, kernel);
    cj_buffer_free(&signature);
    cudajit_error_free(cudajit_program_find_kernel(program, kernel->name, &found));
  }
  cj_object *object = NULL;
  if (program->object_size)
    cudajit_error_free(cj_object_load(program, (cj_linking){anywhere, program, NULL}, &object));
  if (object) cj_object_symbol(object, "factor");
  cj_object_free(object);
  cudajit_program_release(program);
}
