// Tracks the CPU device's allocations, against which --check tests each access.
#ifndef CJ_CPU_ALLOCATIONS_H
#define CJ_CPU_ALLOCATIONS_H

#include "base/os/thread.h"

#include <stdint.h>

typedef struct {
  const char *start;
  size_t size;
} cj_range;

static inline bool cj_range_holds(cj_range range, const char *address, size_t size) {
  uintptr_t offset = (uintptr_t)address - (uintptr_t)range.start;
  return offset <= range.size && size <= range.size - offset;
}

typedef struct {
  cj_mutex lock;
  cj_range *sorted;
  size_t count, capacity;
} cj_allocations;

void *cj_allocations_add(cj_allocations *all, size_t size);
// Returns false if `memory` is not one of the allocations.
bool cj_allocations_remove(cj_allocations *all, void *memory);
// Returns the allocation that the address lies in or is just past, or an empty range.
cj_range cj_allocations_find(cj_allocations *all, const char *address);
void cj_allocations_free(cj_allocations *all);

#endif
