// The CPU device's allocations, and what --check needs to know about each.
#ifndef CJ_CPU_ALLOCATIONS_H
#define CJ_CPU_ALLOCATIONS_H

#include "base/os/thread.h"

#include <stdatomic.h>
#include <stdint.h>

typedef struct {
  const char *start;
  size_t size;
} cj_range;

static inline bool cj_range_holds(cj_range range, const char *address, size_t size) {
  uintptr_t offset = (uintptr_t)address - (uintptr_t)range.start;
  return offset <= range.size && size <= range.size - offset;
}

// What a piece of memory is for. We allocate only the first three kinds.
typedef enum {
  CJ_FOR_HOST = 1,   // from cudajit_alloc
  CJ_FOR_KERNEL = 2, // from a kernel's malloc
  CJ_FOR_VIEW = 4,   // what the handle of a texture or surface points to
  CJ_FOR_SHARED = 8,
  CJ_FOR_LOCAL = 16,
  CJ_FOR_VARIABLE = 32,
  CJ_FOR_CONSTANT = 64,
  CJ_FOR_REGISTERED = 128 // the host's own
} cj_purpose;

typedef struct {
  cj_range range;
  cj_purpose kind;
  bool freed;
  const char *made_at, *freed_at; // the sites in checked kernels, or NULL
  // One bit for each byte, set once the byte is written. NULL means that all bytes are written.
  atomic_uchar *written;
} cj_region;

enum { CJ_ALLOCATION_LEVELS = 16 };
typedef _Atomic(struct cj_allocation *) cj_allocation_link;

// Initialise it with zeros.
typedef struct {
  cj_lock lock;
  cj_allocation_link first[CJ_ALLOCATION_LEVELS];
  // While checked modules are loaded, freed memory waits in a queue before it is reused.
  cj_allocation_link oldest_freed, newest_freed;
  size_t freed_bytes;
  size_t checked_modules, init_modules;
  _Atomic uint64_t frees;
  _Atomic size_t heap_bytes; // taken by kernels
  // How many allocations there have been, and how many when a kernel last ran whose writes we did
  // not see.
  _Atomic uint64_t count, count_when_blind;
} cj_allocations;

typedef struct {
  size_t size, alignment;
  cj_purpose kind;
  bool written;
  const void *module; // the module that holds the site
  const char *site;
} cj_request;

void *cj_allocations_add(cj_allocations *all, cj_request request);
// Lists memory that we do not own, as CJ_FOR_VARIABLE or CJ_FOR_REGISTERED. Returns false if there
// is no memory.
bool cj_allocations_list(cj_allocations *all, cj_range range, cj_purpose kind);
bool cj_allocations_overlap(cj_allocations *all, cj_range range);
// Returns false unless `memory` is a live allocation of one of these kinds.
bool cj_allocations_remove(cj_allocations *all, void *memory, unsigned kinds, const void *module,
                           const char *site);
// Finds the live or freed allocation that the address lies in or is just past. It fills in
// `written` only if asked to.
bool cj_allocations_describe(cj_allocations *all, const char *address, bool with_written,
                             cj_region *region);

// Records which bytes a copy writes, or a fill if `from` is NULL.
void cj_allocations_note_copy(cj_allocations *all, const char *to, const char *from, size_t size);

static inline bool cj_is_written(const cj_region *region, size_t offset) {
  return atomic_load_explicit(region->written + offset / 8, memory_order_relaxed) >> offset % 8 & 1;
}
void cj_set_written(atomic_uchar *written, size_t offset, size_t size);

// What the kernels of a module have allocated and not freed.
typedef struct {
  size_t count, bytes;
  cj_region oldest;
} cj_leaks;

// A checked module calls the first when it is loaded, and the second when it is unloaded.
void cj_allocations_watch(cj_allocations *all, bool for_init);
cj_leaks cj_allocations_unwatch(cj_allocations *all, bool for_init, const void *module);

void cj_allocations_free(cj_allocations *all);

#endif
