// Loads and unloads the CPU device's modules.
#include "base/error.h"
#include "run/cpu/cpu.h"
#include "run/cpu/worker.h"

#include <stdlib.h>

// A checked program without a cj_cpu_checks is known by what it imports.
static uintptr_t resolve(const void *module, const char *name) {
  if (strcmp(name, "cj_cpu_check") == 0 || strcmp(name, "cj_cpu_warp_met") == 0)
    ((cj_cpu_module *)module)->checks = CJ_CHECK_MEMORY | CJ_CHECK_RACE;
  return cj_cpu_resolve(name);
}

static int by_address(const void *first, const void *second) {
  const cj_cpu_symbol *a = first;
  const cj_cpu_symbol *b = second;
  if (a->start == b->start) return (a->size > b->size) - (a->size < b->size);
  return (uintptr_t)a->start < (uintptr_t)b->start ? -1 : 1;
}

static cudajit_error *read_checks(cj_cpu_module *own) {
  const cj_cpu_checks *checks = cj_object_symbol(own->object, CJ_CPU_CHECKS_SYMBOL);
  if (!checks) return NULL;
  size_t count = checks->symbol_count;
  if (checks->kinds > CJ_CHECK_ALL || count > INT32_MAX ||
      (count && !cj_object_contains(own->object, checks->symbols, count * sizeof *own->symbols)))
    return cj_error(CUDAJIT_ERROR_BAD_PROGRAM,
                    "the program has checks that this release does not know; compile it again");
  if (!(own->symbols = calloc(count + 1, sizeof *own->symbols))) return cj_out_of_memory();
  if (count) memcpy(own->symbols, checks->symbols, count * sizeof *own->symbols);
  qsort(own->symbols, count, sizeof *own->symbols, by_address);
  own->symbol_count = count;
  own->checks = (unsigned)checks->kinds;
  return NULL;
}

// The host may pass the address of a variable to another module's kernel, or copy to it.
static cudajit_error *list_variables(const cudajit_module *module, cj_cpu_module *own) {
  cj_allocations *all = &((cj_cpu *)module->device->state)->allocations;
  const cudajit_program *program = module->program;
  for (size_t i = 0; i < program->counts[CJ_RECORD_GLOBAL]; i++) {
    cj_range range = {cj_object_symbol(own->object, program->globals[i].symbol),
                      program->globals[i].size};
    if (!range.size || !cj_object_contains(own->object, range.start, range.size)) continue;
    cj_buffer_append(&own->listed, (const void *)&range.start, sizeof range.start);
    if (own->listed.failed || !cj_allocations_list(all, range, CJ_FOR_VARIABLE))
      return cj_out_of_memory();
  }
  return NULL;
}

static void destroy(cj_cpu *cpu, cj_cpu_module *own) {
  void *const *listed = (void *const *)own->listed.data;
  for (size_t i = 0; i < own->listed.size / sizeof *listed; i++)
    cj_allocations_remove(&cpu->allocations, listed[i], CJ_FOR_VARIABLE, NULL, NULL);
  cj_buffer_free(&own->listed);
  cj_object_free(own->object);
  free(own->symbols);
  free(own);
}

cudajit_error *cj_cpu_module_load(cudajit_module *module) {
  cj_cpu_module *own = calloc(1, sizeof *own);
  if (!own) return cj_out_of_memory();
  cudajit_error *error = cj_object_load(
      module->program, (cj_linking){.resolve = resolve, .context = own}, &own->object);
  if (!error) error = read_checks(own);
  if (!error) error = list_variables(module, own);
  cj_cpu *cpu = module->device->state;
  if (error) {
    destroy(cpu, own);
    return error;
  }
  if (own->checks) cj_allocations_watch(&cpu->allocations, own->checks & CJ_CHECK_INIT);
  module->native = own;
  return NULL;
}

static cudajit_error *leak_error(const cj_leaks *leaks) {
  cj_buffer stack = {0};
  cj_append_stack(&stack, "allocated in", leaks->oldest.made_at);
  cudajit_error *error =
      cj_error(CUDAJIT_ERROR_KERNEL_FAULT,
               "a leak: the kernels of a module that was released did not free %zu bytes in %zu "
               "allocation%s; the first has %zu bytes and was made at %.*s%s",
               leaks->bytes, leaks->count, leaks->count == 1 ? "" : "s", leaks->oldest.range.size,
               CJ_LINE(leaks->oldest.made_at), cj_buffer_text(&stack));
  cj_buffer_free(&stack);
  return error;
}

void cj_cpu_module_unload(cudajit_module *module) {
  cj_cpu_module *own = module->native;
  if (!own) return;
  cj_cpu *cpu = module->device->state;
  if (own->checks) {
    cj_leaks leaks = cj_allocations_unwatch(&cpu->allocations, own->checks & CJ_CHECK_INIT, own);
    if (own->checks & CJ_CHECK_LEAK && leaks.count)
      cj_faults_keep(&cpu->faults, leak_error(&leaks));
  }
  destroy(cpu, own);
}

cudajit_error *cj_cpu_global_find(cudajit_module *module, const char *symbol, void **memory) {
  *memory = cj_object_symbol(((cj_cpu_module *)module->native)->object, symbol);
  return *memory
             ? NULL
             : cj_error(CUDAJIT_ERROR_BAD_PROGRAM, "the program's machine code lacks '%s'", symbol);
}
