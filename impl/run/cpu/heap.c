// Implements a kernel's malloc and free.
#include "run/cpu/check/check.h"
#include "run/cpu/cpu.h"

enum { USUAL_ALIGNMENT = 16 }; // as on a GPU

void *cj_cpu_aligned_malloc(size_t size, size_t alignment) {
  if (alignment > CJ_CPU_ALIGNMENT)
    cj_cpu_fail(true, "it asks for memory aligned to %zu bytes, and the limit is %d", alignment,
                CJ_CPU_ALIGNMENT);
  cj_worker *worker = cj_this_worker;
  cj_allocations *all = &worker->launch->cpu->allocations;
  cj_request request = {size, alignment > USUAL_ALIGNMENT ? CJ_CPU_ALIGNMENT : USUAL_ALIGNMENT,
                        CJ_FOR_KERNEL, .written = !(worker->checks & CJ_CHECK_INIT)};
  if (!worker->checks) return cj_allocations_add(all, request);

  // The system would kill a host that runs out of memory.
  uint64_t most = worker->launch->kernel->module->device->info.memory_bytes / 4;
  if (size > most || all->heap_bytes > most - size) return NULL;
  request.module = worker->launch->module;
  request.site = cj_cpu_caller();
  char *memory = cj_allocations_add(all, request);
  if (memory && worker->checks & CJ_CHECK_GLOBAL_RACE) cj_races_forget((cj_range){memory, size});
  return memory;
}

void *cj_cpu_malloc(size_t size) { return cj_cpu_aligned_malloc(size, USUAL_ALIGNMENT); }

void cj_cpu_free(void *memory) {
  cj_worker *worker = cj_this_worker;
  cj_allocations *all = &worker->launch->cpu->allocations;
  if (!memory) return;
  if (!worker->checks) {
    if (cj_allocations_remove(all, memory, CJ_FOR_KERNEL | CJ_FOR_HOST, NULL, NULL)) return;
    cj_cpu_fail(true, "it frees %p, which is no allocation", memory);
  }
  const char *site = cj_cpu_caller();
  if (cj_allocations_remove(all, memory, CJ_FOR_KERNEL, worker->launch->module, site)) return;
  cj_region old;
  if (cj_allocations_describe(all, memory, false, &old) && old.freed_at &&
      old.range.start == memory)
    cj_cpu_fail_with("freed in", old.freed_at,
                     "it frees %p at %.*s, which was already freed at %.*s", memory, CJ_LINE(site),
                     CJ_LINE(old.freed_at));
  cj_cpu_fail(true, "it frees %p at %.*s, which is no allocation that a kernel made", memory,
              CJ_LINE(site));
}
