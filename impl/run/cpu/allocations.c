#include "run/cpu/allocations.h"

#include "embedded_headers/cpu/abi.h"

#include <stdlib.h>
#include <string.h>

// Returns how many allocations start at or before the address. The caller holds the lock.
static size_t count_up_to(const cj_allocations *all, const char *address) {
  size_t low = 0;
  for (size_t high = all->count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if ((uintptr_t)all->sorted[middle].start <= (uintptr_t)address) low = middle + 1;
    else high = middle;
  }
  return low;
}

void *cj_allocations_add(cj_allocations *all, size_t size) {
  void *memory;
  if (posix_memalign(&memory, CJ_CPU_ALIGNMENT, size)) return NULL;
  cj_mutex_lock(&all->lock);
  if (all->count == all->capacity) {
    cj_range *longer = realloc(all->sorted, (2 * all->count + 16) * sizeof *longer);
    if (longer) all->sorted = longer, all->capacity = 2 * all->count + 16;
  }
  if (all->count < all->capacity) {
    size_t at = count_up_to(all, memory);
    memmove(all->sorted + at + 1, all->sorted + at, (all->count++ - at) * sizeof *all->sorted);
    all->sorted[at] = (cj_range){memory, size};
  } else {
    free(memory);
    memory = NULL;
  }
  cj_mutex_unlock(&all->lock);
  return memory;
}

bool cj_allocations_remove(cj_allocations *all, void *memory) {
  cj_mutex_lock(&all->lock);
  size_t after = count_up_to(all, memory);
  bool found = after && all->sorted[after - 1].start == memory;
  if (found)
    memmove(all->sorted + after - 1, all->sorted + after,
            (all->count-- - after) * sizeof *all->sorted);
  cj_mutex_unlock(&all->lock);
  if (found) free(memory);
  return found;
}

cj_range cj_allocations_find(cj_allocations *all, const char *address) {
  cj_mutex_lock(&all->lock);
  size_t after = count_up_to(all, address);
  cj_range range = after ? all->sorted[after - 1] : (cj_range){0};
  cj_mutex_unlock(&all->lock);
  return cj_range_holds(range, address, 0) ? range : (cj_range){0};
}

void cj_allocations_free(cj_allocations *all) {
  for (size_t i = 0; i < all->count; i++) free((void *)all->sorted[i].start);
  free(all->sorted);
  cj_mutex_destroy(&all->lock);
}
