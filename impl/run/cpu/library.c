// Loads plain C and C++ into the host's process. This file is a separate member of the archive, so
// that only a host that uses it needs the C math library.
#include "base/error.h"
#include "base/os/thread.h"
#include "embedded_headers/host/c/__functions.h"
#include "run/cpu/object.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct destructor {
  struct destructor *earlier;
  void (*run)(void *);
  void *argument;
} destructor;

struct cudajit_library {
  cudajit_program *program;
  cj_object *object;
  _Atomic(destructor *) destructors; // the destructors of static objects
};

static int at_release(void (*run)(void *), void *argument, cudajit_library **library) {
  destructor *added = malloc(sizeof *added);
  if (!added) return -1;
  *added = (destructor){atomic_load(&(*library)->destructors), run, argument};
  while (!atomic_compare_exchange_weak(&(*library)->destructors, &added->earlier, added)) {}
  return 0;
}

// This lock guards the initialisation of functions' static variables. It is recursive, because one
// initialiser may trigger another.
static cj_mutex guard_lock = CJ_RECURSIVE_MUTEX_INITIALIZER;

static int guard_acquire(atomic_char *done) {
  cj_mutex_lock(&guard_lock);
  if (!atomic_load(done)) return 1;
  cj_mutex_unlock(&guard_lock);
  return 0;
}

static void guard_release(atomic_char *done) {
  atomic_store(done, 1);
  cj_mutex_unlock(&guard_lock);
}

static void *new_aligned(size_t size, size_t alignment) {
  return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static uintptr_t find_in_c_library(const char *name) {
#define ENTRY(result, function, parameters) CJ_IMPORT(function)
#define AS(symbol, function) {symbol, (void (*)(void))(function)},
  // clang-format off
  static const cj_import table[] = { // NOLINTNEXTLINE(bugprone-unsafe-functions): LLVM calls bcmp
      __CUDAJIT_MATH(ENTRY) __CUDAJIT_STRING(ENTRY) __CUDAJIT_STDIO(ENTRY) __CUDAJIT_STDLIB(ENTRY)
      AS("__cxa_atexit", at_release)
      AS("__cxa_guard_acquire", guard_acquire) AS("__cxa_guard_release", guard_release)
      AS("_Znwm", malloc) AS("_Znam", malloc)
      AS("_ZnwmSt11align_val_t", new_aligned) AS("_ZnamSt11align_val_t", new_aligned)};
  // clang-format on
  // Every form of operator delete is plain free.
  if (strncmp(name, "_ZdlPv", 6) == 0 || strncmp(name, "_ZdaPv", 6) == 0) return (uintptr_t)free;
  // Calling a pure virtual function is undefined, so any address other than 0 will do.
  if (strcmp(name, "__cxa_pure_virtual") == 0) return 1;
  uintptr_t address = cj_import_find(table, CJ_COUNT(table), name);
  return address ? address : cj_import_helper(name);
}

typedef struct {
  const cudajit_symbol *symbols;
  size_t count;
} given;

static uintptr_t resolve(const void *context, const char *name) {
  const given *host = context;
  for (const cudajit_symbol *each = host->symbols; each && each < host->symbols + host->count;
       each++)
    if (strcmp(each->name, name) == 0)
      return each->function ? (uintptr_t)each->function : (uintptr_t)each->data;
  return find_in_c_library(name);
}

cudajit_error *cudajit_library_load(cudajit_program *program, const cudajit_symbol *symbols,
                                    size_t symbol_count, cudajit_library **library) {
  CJ_RESULT(library);
  CJ_REQUIRE(program);
  if (symbol_count) CJ_REQUIRE(symbols);
  for (size_t i = 0; i < symbol_count; i++)
    if (!symbols[i].name || !symbols[i].function == !symbols[i].data)
      return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                      "symbols[%zu] needs a name, and either a function or data", i);
  CJ_TRY(cj_object_accepts(program));
  if (cudajit_program_kernel_count(program))
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "the program has kernels; load it on the CPU device with cudajit_module_load");
  cudajit_library *made = calloc(1, sizeof *made);
  if (!made) return cj_out_of_memory();
  cudajit_error *error = cj_object_load(
      program, (cj_linking){resolve, &(given){symbols, symbol_count}, made}, &made->object);
  if (error) {
    free(made);
    return error;
  }
  cj_program_retain(program);
  made->program = program;
  cj_object_run(made->object, true);
  *library = made;
  return NULL;
}

cudajit_error *cudajit_library_function(cudajit_library *library, const char *name,
                                        cudajit_function *function) {
  CJ_RESULT(function);
  CJ_REQUIRE(library);
  CJ_REQUIRE(name);
  const char *symbol;
  CJ_TRY(cj_program_find_function(library->program, name, &symbol));
  void *address = cj_object_symbol(library->object, symbol);
  memcpy((void *)function, (const void *)&address, sizeof address);
  return NULL;
}

cudajit_error *cudajit_library_variable(cudajit_library *library, const char *name, void **memory,
                                        size_t *size) {
  if (size) *size = 0;
  CJ_RESULT(memory);
  CJ_REQUIRE(library);
  const cudajit_global_info *info;
  CJ_TRY(cudajit_program_find_global(library->program, name, &info));
  *memory = cj_object_symbol(library->object, info->symbol);
  if (size) *size = info->size;
  return NULL;
}

void cudajit_library_release(cudajit_library *library) {
  if (!library) return;
  for (destructor *last; (last = atomic_load(&library->destructors)); free(last)) {
    atomic_store(&library->destructors, last->earlier);
    last->run(last->argument);
  }
  cj_object_run(library->object, false);
  cj_object_free(library->object);
  cudajit_program_release(library->program);
  free(library);
}
