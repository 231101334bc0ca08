// A kernel without launch bounds gets as many registers as the assembler likes, and may then be too
// large for its block. A program can depend on nvcc's code happening to fit where ours does not. So
// we assemble such a kernel again for the largest block, in a second copy of its module.
#include "runtime.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool declares_literal(const char *declaration) {
  static const char *const starts[] = {" _$_str", " __PRETTY_FUNCTION___$", " __const_$"};
  size_t length = strcspn(declaration, "=;");
  for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
    if (memmem(declaration, length, starts[i], strlen(starts[i]))) return true;
  return false;
}

// Two copies of a module behave as one if it has no variables and no function pointers. Literals do
// not count, since nothing writes to them.
static bool can_be_copied(const char *ptx) {
  static const char *const declarations[] = {"\n.global ", "\n.const ", " .global ", " .const "};
  for (size_t i = 0; i < sizeof declarations / sizeof *declarations; i++)
    for (const char *at = ptx; (at = strstr(at, declarations[i])); at++) {
      bool is_parameter = strncmp(at - strlen(".ptr"), ".ptr", strlen(".ptr")) == 0;
      if (!is_parameter && !declares_literal(at)) return false;
    }
  return !strstr(ptx, ".callprototype");
}

// Returns where the kernel's body starts, or NULL if the kernel has launch bounds or the like.
static const char *plain_body(const char *ptx, const char *symbol) {
  size_t length = strlen(symbol);
  for (const char *at = ptx; (at = strstr(at, ".entry "));) {
    at += strlen(".entry ");
    if (strncmp(at, symbol, length) != 0 || at[length] != '(') continue;
    at += strcspn(at, ")");
    if (strncmp(at, ")\n{", 3) == 0) return at + 2;
  }
  return NULL;
}

static void load_copy(cj_rt_device *device, cj_rt_kernel *kernel) {
  const char *ptx = cudajit_program_ptx(kernel->program, NULL);
  const char *symbol = cudajit_kernel_describe(kernel->kernel)->symbol;
  const char *body = plain_body(ptx, symbol);
  char *text = NULL;
  if (!body || !can_be_copied(ptx) ||
      asprintf(&text, "%.*s.maxntid %u\n%s", (int)(body - ptx), ptx,
               device->info->max_threads_per_block, body) < 0)
    return;
  cudajit_program *program;
  cudajit_error *error = cudajit_program_import(text, 0, &program);
  if (!error) error = cudajit_module_load(device->device, program, &kernel->copy);
  if (!error) error = cudajit_module_kernel(kernel->copy, symbol, &kernel->for_large_blocks);
  cudajit_error_free(error);
  cudajit_program_release(program);
  free(text);
}

cudajit_kernel *cj_rt_kernel_for_block(cj_rt_device *device, cj_rt_kernel *kernel,
                                       const uint32_t block[3]) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  uint64_t threads = (uint64_t)block[0] * block[1] * block[2];
  if (threads <= cudajit_kernel_resources(kernel->kernel)->max_threads ||
      threads > device->info->max_threads_per_block)
    return kernel->kernel;
  pthread_mutex_lock(&lock);
  if (!kernel->copy) load_copy(device, kernel);
  cudajit_kernel *chosen = kernel->for_large_blocks ? kernel->for_large_blocks : kernel->kernel;
  pthread_mutex_unlock(&lock);
  return chosen;
}
