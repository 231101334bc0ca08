// The allocations form a skip list in the order of their addresses. Unlike a tree, it is valid
// after each single store, so the child of a fork can use it whatever another thread was doing.
#include "run/cpu/allocations.h"

#include "base/os/mapping.h"

#include <stdlib.h>

// How much freed memory waits before it is reused. Each allocation also counts for its record.
enum { MOST_FREED_BYTES = 64 << 20, RECORD_BYTES = 192 };

typedef struct cj_allocation {
  cj_region region;
  uint64_t number;
  // Until there is a bit for each byte, we keep one span that covers all the bytes written.
  size_t written_from, written_to;
  const void *made_in, *freed_in; // modules
  cj_allocation_link next_freed;
  unsigned levels;
  cj_allocation_link next[];
} allocation;

// Returns the last allocation that starts before the address. If `links` is not NULL, it receives
// for each level the link that leads past that allocation.
static allocation *last_before(cj_allocations *all, uintptr_t address, cj_allocation_link **links) {
  allocation *last = NULL;
  for (int level = CJ_ALLOCATION_LEVELS - 1; level >= 0; level--) {
    cj_allocation_link *link = last ? &last->next[level] : &all->first[level];
    for (allocation *next; (next = *link) && (uintptr_t)next->region.range.start < address;)
      last = next, link = &next->next[level];
    if (links) links[level] = link;
  }
  return last;
}

static allocation *around(cj_allocations *all, const char *address, size_t size) {
  allocation *found = last_before(all, (uintptr_t)address + 1, NULL);
  return found && cj_range_holds(found->region.range, address, size) ? found : NULL;
}

// Each level has a quarter of the allocations of the level below.
static unsigned levels_for(uint64_t number) {
  uint64_t mixed = number * UINT64_C(0x9e3779b97f4a7c15);
  mixed = (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93);
  return 1 + (unsigned)__builtin_clzll(mixed | UINT64_C(1) << 32) / 2;
}

static bool insert(cj_allocations *all, const char *memory, cj_request request) {
  uint64_t number = ++all->count;
  unsigned levels = levels_for(number);
  allocation *made = calloc(1, sizeof *made + levels * sizeof made->next[0]);
  if (!made) return false;
  made->region = (cj_region){{memory, request.size}, request.kind, .made_at = request.site};
  made->number = number;
  made->written_to = request.written ? request.size : 0;
  made->made_in = request.module;
  made->levels = levels;
  if (request.kind == CJ_FOR_KERNEL) all->heap_bytes += request.size + RECORD_BYTES;
  cj_allocation_link *links[CJ_ALLOCATION_LEVELS];
  cj_lock_take(&all->lock);
  last_before(all, (uintptr_t)memory, links);
  unsigned level = 0;
  do {
    made->next[level] = *links[level];
    *links[level] = made;
  } while (++level < levels);
  cj_lock_give(&all->lock);
  return true;
}

void *cj_allocations_add(cj_allocations *all, cj_request request) {
  // Some allocators leave no gap between blocks. A pointer just before one array would then seem to
  // belong to another.
  enum { GAP = 32 };
  if (request.size > SIZE_MAX - GAP) return NULL;
  void *memory = cj_aligned_allocate(request.size + GAP, request.alignment);
  if (!memory || insert(all, memory, request)) return memory;
  cj_aligned_free(memory);
  return NULL;
}

bool cj_allocations_list(cj_allocations *all, cj_range range, cj_purpose kind) {
  return insert(all, range.start, (cj_request){range.size, .kind = kind, .written = true});
}

bool cj_allocations_overlap(cj_allocations *all, cj_range range) {
  cj_lock_take(&all->lock);
  const allocation *last = last_before(all, (uintptr_t)range.start + range.size, NULL);
  bool overlaps = last && (uintptr_t)last->region.range.start + last->region.range.size >
                              (uintptr_t)range.start;
  cj_lock_give(&all->lock);
  return overlaps;
}

static bool is_ours(const allocation *own) {
  return !(own->region.kind & (CJ_FOR_VARIABLE | CJ_FOR_REGISTERED));
}

static void unlink_allocation(cj_allocations *all, allocation *old) {
  cj_allocation_link *links[CJ_ALLOCATION_LEVELS];
  last_before(all, (uintptr_t)old->region.range.start, links);
  for (unsigned level = old->levels; level--;)
    if (*links[level] == old) *links[level] = old->next[level];
  all->frees++;
}

static void destroy(allocation *old) {
  if (is_ours(old)) cj_aligned_free((void *)old->region.range.start);
  free((void *)old->region.written);
  free(old);
}

static void reuse_oldest(cj_allocations *all) {
  allocation *old = all->oldest_freed;
  all->oldest_freed = old == all->newest_freed ? NULL : old->next_freed;
  all->freed_bytes -= old->region.range.size + RECORD_BYTES;
  unlink_allocation(all, old);
  destroy(old);
}

static void hold_back(cj_allocations *all, allocation *old) {
  all->frees++;
  all->freed_bytes += old->region.range.size + RECORD_BYTES;
  if (all->oldest_freed) all->newest_freed->next_freed = old;
  all->newest_freed = old;
  if (!all->oldest_freed) all->oldest_freed = old;
  while (all->freed_bytes > MOST_FREED_BYTES && all->oldest_freed != old) reuse_oldest(all);
}

bool cj_allocations_remove(cj_allocations *all, void *memory, unsigned kinds, const void *module,
                           const char *site) {
  cj_lock_take(&all->lock);
  allocation *old = around(all, memory, 0);
  bool found =
      old && old->region.range.start == memory && old->region.kind & kinds && !old->region.freed;
  bool held = false;
  if (found) {
    size_t size = old->region.range.size;
    if (old->region.kind == CJ_FOR_KERNEL) all->heap_bytes -= size + RECORD_BYTES;
    // When a kernel frees memory, another block may be between its check and its access.
    held = all->checked_modules && is_ours(old) && (module || size <= MOST_FREED_BYTES);
    old->freed_in = module;
    old->region.freed_at = site;
    old->region.freed = true;
    (held ? hold_back : unlink_allocation)(all, old);
  }
  cj_lock_give(&all->lock);
  if (found && !held) destroy(old);
  return found;
}

void cj_set_written(atomic_uchar *written, size_t offset, size_t size) {
  for (size_t count; size; offset += count, size -= count) {
    count = size < 8 - offset % 8 ? size : 8 - offset % 8;
    unsigned char bits = (unsigned char)(((1U << count) - 1) << offset % 8);
    atomic_uchar *byte = written + offset / 8;
    if (count == 8) atomic_store_explicit(byte, bits, memory_order_relaxed);
    else if ((atomic_load_explicit(byte, memory_order_relaxed) & bits) != bits) *byte |= bits;
  }
}

// Returns the bits of an allocation, or NULL if all of it counts as written. It also counts as
// written if there is no memory for the bits.
static atomic_uchar *written_bits(cj_allocations *all, allocation *own) {
  size_t size = own->region.range.size;
  if (own->number <= all->count_when_blind || own->written_to - own->written_from == size)
    return NULL;
  if (own->region.written) return own->region.written;
  atomic_uchar *bits = calloc(size / 8 + 1, 1);
  if (bits) cj_set_written(bits, own->written_from, own->written_to - own->written_from);
  else own->written_from = 0, own->written_to = size;
  return own->region.written = bits;
}

bool cj_allocations_describe(cj_allocations *all, const char *address, bool with_written,
                             cj_region *region) {
  cj_lock_take(&all->lock);
  allocation *found = around(all, address, 0);
  if (found) {
    *region = found->region;
    region->written = with_written && !region->freed ? written_bits(all, found) : NULL;
  }
  cj_lock_give(&all->lock);
  return found;
}

static void note_write(cj_allocations *all, allocation *own, size_t offset, size_t size) {
  if (size < own->region.range.size && (all->init_modules || own->region.written)) {
    atomic_uchar *bits = written_bits(all, own);
    if (bits) cj_set_written(bits, offset, size);
    return;
  }
  if (!own->written_to || offset < own->written_from) own->written_from = offset;
  if (offset + size > own->written_to) own->written_to = offset + size;
}

// A copy passes on those bytes of its source that are written.
static void note_copy(cj_allocations *all, allocation *target, const char *to, allocation *source,
                      const char *from, size_t size) {
  size_t offset = (size_t)(to - target->region.range.start);
  if (!source || !all->init_modules || !written_bits(all, source)) {
    note_write(all, target, offset, size);
    return;
  }
  size_t first = (size_t)(from - source->region.range.start);
  for (size_t start = 0, end; start < size; start = end + 1) {
    for (end = start; end < size && cj_is_written(&source->region, first + end);) end++;
    if (end > start) note_write(all, target, offset + start, end - start);
  }
}

void cj_allocations_note_copy(cj_allocations *all, const char *to, const char *from, size_t size) {
  cj_lock_take(&all->lock);
  allocation *target = around(all, to, size);
  if (target) note_copy(all, target, to, around(all, from, size), from, size);
  cj_lock_give(&all->lock);
}

void cj_allocations_watch(cj_allocations *all, bool for_init) {
  cj_lock_take(&all->lock);
  all->checked_modules++;
  all->init_modules += for_init;
  cj_lock_give(&all->lock);
}

cj_leaks cj_allocations_unwatch(cj_allocations *all, bool for_init, const void *module) {
  cj_leaks leaks = {0};
  uint64_t oldest = UINT64_MAX;
  cj_lock_take(&all->lock);
  all->init_modules -= for_init;
  if (!--all->checked_modules)
    while (all->oldest_freed) reuse_oldest(all);
  for (allocation *each = all->first[0]; each; each = each->next[0]) {
    if (each->freed_in == module) each->region.freed_at = NULL;
    if (each->made_in != module) continue;
    if (!each->region.freed) {
      leaks.count++, leaks.bytes += each->region.range.size;
      if (each->number < oldest) oldest = each->number, leaks.oldest = each->region;
    }
    each->made_in = each->region.made_at = NULL;
  }
  all->frees++;
  cj_lock_give(&all->lock);
  return leaks;
}

void cj_allocations_free(cj_allocations *all) {
  for (allocation *each = all->first[0], *next; each; each = next) {
    next = each->next[0];
    destroy(each);
  }
}
