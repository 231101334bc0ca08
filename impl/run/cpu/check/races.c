// Finds races: two threads access the same byte, one of them writes, and nothing orders the two.
// A barrier or __syncwarp orders them. So does a fence after the first access, together with an
// atomic or volatile read before the second.
#include "base/error.h"
#include "run/cpu/check/history.h"

#include <stdio.h>
#include <stdlib.h>

enum { WARPS = CJ_CPU_MAX_THREADS / CJ_CPU_WARP };

// The state of the running block.
struct cj_races {
  uint32_t block;
  const char *sites; // what a mark's site is relative to
  // The time of the last fence and of the last atomic or volatile read. We keep them for whole
  // warps and blocks, because one thread often synchronises on behalf of the others.
  uint32_t fenced[WARPS], acquired[WARPS], block_acquired;
  // clocks[a][b] is how many __syncwarp lane b had passed when thread a last met it, directly or
  // through other lanes. They are made when they are first needed.
  uint32_t (*clocks)[CJ_CPU_WARP];
  uint32_t arrived[WARPS], members[CJ_CPU_MAX_THREADS]; // at a __syncwarp
  size_t shared_words;
  cj_cell shared[];
};

void cj_races_begin_block(cj_worker *worker, uint64_t number) {
  if (!worker->races) {
    size_t words = worker->checks & CJ_CHECK_RACE ? worker->block.shared_bytes / CJ_WORD + 1 : 0;
    worker->races = cj_cpu_calloc(1, sizeof *worker->races + words * sizeof(cj_cell));
    worker->races->shared_words = words;
    worker->races->sites = cj_object_range(worker->launch->module->object).start;
  }
  struct cj_races *own = worker->races;
  own->block = (uint32_t)number;
  own->block_acquired = 0;
  memset(own->acquired, 0, sizeof own->acquired);
}

void cj_races_free(cj_worker *worker) {
  struct cj_races *own = worker->races;
  if (!own) return;
  for (size_t i = 0; i < own->shared_words; i++) free(own->shared[i].bytes);
  free((void *)own->clocks);
  free(own);
}

// ---- What orders accesses

void cj_cpu_release(int whole_device) {
  const cj_worker *worker = cj_this_worker;
  struct cj_history *history = worker->launch->history;
  uint32_t now = ++history->time;
  worker->races->fenced[worker->block.thread / CJ_CPU_WARP] = now;
  if (whole_device && history->fenced) history->fenced[worker->races->block % CJ_FENCE_SLOTS] = now;
}

void cj_cpu_acquire(void) {
  const cj_worker *worker = cj_this_worker;
  struct cj_races *own = worker->races;
  own->block_acquired = own->acquired[worker->block.thread / CJ_CPU_WARP] =
      worker->launch->history->time;
}

static uint32_t (*clocks_of(cj_worker *worker)) [CJ_CPU_WARP] {
  struct cj_races *own = worker->races;
  if (!own->clocks) own->clocks = cj_cpu_calloc(CJ_CPU_MAX_THREADS, sizeof *own->clocks);
  worker->has_synced_a_warp = true;
  return own->clocks;
}

void cj_cpu_warp_arrives(unsigned members) {
  cj_worker *worker = cj_this_worker;
  unsigned thread = worker->block.thread;
  unsigned lane = thread % CJ_CPU_WARP;
  worker->races->arrived[thread / CJ_CPU_WARP] |= 1U << lane;
  worker->races->members[thread] = members | 1U << lane;
  clocks_of(worker)[thread][lane]++;
}

// The first lane that leaves passes on the clocks of all that have met.
void cj_cpu_warp_leaves(void) {
  cj_worker *worker = cj_this_worker;
  struct cj_races *own = worker->races;
  unsigned thread = worker->block.thread;
  uint32_t *arrived = &own->arrived[thread / CJ_CPU_WARP];
  if (!(*arrived >> thread % CJ_CPU_WARP & 1)) return;
  uint32_t met = *arrived & own->members[thread];
  *arrived &= ~met;
  uint32_t (*clocks)[CJ_CPU_WARP] = own->clocks + (thread - thread % CJ_CPU_WARP);
  uint32_t latest[CJ_CPU_WARP] = {0};
  for (uint32_t left = met; left; left &= left - 1) {
    const uint32_t *clock = clocks[__builtin_ctz(left)];
    for (int i = 0; i < CJ_CPU_WARP; i++) latest[i] = clock[i] > latest[i] ? clock[i] : latest[i];
  }
  for (uint32_t left = met; left; left &= left - 1)
    memcpy(clocks[__builtin_ctz(left)], latest, sizeof latest);
}

// These programs give no mask, so the thread counts as meeting its whole warp.
void cj_cpu_warp_met(void) {
  cj_worker *worker = cj_this_worker;
  unsigned lane = worker->block.thread % CJ_CPU_WARP;
  uint32_t (*clocks)[CJ_CPU_WARP] = clocks_of(worker) + (worker->block.thread - lane);
  for (int i = 0; i < CJ_CPU_WARP; i++) clocks[i][lane]++;
}

// ---- Comparing accesses

typedef struct {
  const cj_worker *worker;
  bool shared;
  cj_mark now;
  // What the search found.
  cj_mark earlier;
  const char *address;
  bool no_memory;
} search;

// 0 for the same thread, 1 for the same warp, 2 for the same block and 3 otherwise.
static int distance(const cj_mark *a, const cj_mark *b) {
  if (a->block != b->block) return 3;
  return (a->thread != b->thread) + (a->thread / CJ_CPU_WARP != b->thread / CJ_CPU_WARP);
}

// Whether no access that is yet to come can race with this one.
static bool is_spent(const search *at, const cj_mark *mark) {
  return !mark->site || (at->shared && mark->phase != at->now.phase);
}

static bool is_ordered(const search *at, const cj_mark *earlier) {
  const struct cj_races *own = at->worker->races;
  const cj_mark *now = &at->now;
  int apart = distance(earlier, now);
  if (apart == 3)
    return own->block_acquired > earlier->time &&
           at->worker->launch->history->fenced[earlier->block % CJ_FENCE_SLOTS] > earlier->time;
  if (!apart || earlier->phase != now->phase) return true;
  if (apart == 1 && own->clocks &&
      own->clocks[now->thread][earlier->thread % CJ_CPU_WARP] > earlier->clock)
    return true;
  return own->fenced[earlier->thread / CJ_CPU_WARP] > earlier->time &&
         own->acquired[now->thread / CJ_CPU_WARP] > earlier->time;
}

static bool are_compatible(const cj_mark *a, const cj_mark *b) {
  unsigned both = a->flags & b->flags;
  if (both & CJ_CPU_SYNCHRONIZED) return true;
  if (both & CJ_CPU_HAS_VALUE && a->value == b->value) return true;
  // A volatile access is how code shows that it relies on a warp running in lockstep.
  return (a->flags | b->flags) & CJ_CPU_VOLATILE && distance(a, b) == 1;
}

static bool races_with(search *at, const cj_mark marks[2]) {
  for (int i = 0; i < 2; i++)
    if (!is_spent(at, &marks[i]) && !are_compatible(&marks[i], &at->now) &&
        !is_ordered(at, &marks[i])) {
      at->earlier = marks[i];
      return true;
    }
  return false;
}

// Whether all that would race with the old access will also race with the new one.
static bool is_covered(const search *at, const cj_mark *old) {
  if (is_spent(at, old)) return true;
  if (at->now.flags & ~old->flags & CJ_CPU_SYNCHRONIZED) return false;
  return is_ordered(at, old);
}

// If two marks are worth keeping, we prefer plain accesses, and threads that are far apart.
static void remember(const search *at, cj_mark marks[2]) {
  const cj_mark *now = &at->now;
  bool is_better = (now->flags ^ marks[1].flags) & CJ_CPU_SYNCHRONIZED
                       ? marks[1].flags & CJ_CPU_SYNCHRONIZED
                       : distance(&marks[0], now) >= distance(&marks[0], &marks[1]);
  if (is_covered(at, &marks[0])) marks[0] = *now;
  else if (is_better || is_covered(at, &marks[1])) marks[1] = *now;
}

static bool visit(search *at, cj_cell *cell, const char *address, uint32_t value) {
  bool writes = at->now.flags & CJ_CPU_WRITES;
  at->now.value = value;
  at->address = address;
  if (races_with(at, cell->writes) || (writes && races_with(at, cell->reads))) return false;
  remember(at, writes ? cell->writes : cell->reads);
  return true;
}

// Visits the bytes of the access from `offset` up to `end`. cells[0] is for the word of the first.
static bool visit_cells(search *at, cj_cell *cells, const cj_access *access, size_t offset,
                        size_t end) {
  for (cj_cell *cell = cells; offset < end;) {
    const char *address = access->address + offset;
    unsigned shift = offset % 8 * 8;
    uint32_t value = (uint32_t)(access->value >> shift | access->value << (-shift & 63));
    unsigned byte = (uintptr_t)address % CJ_WORD;
    if (!byte && end - offset >= CJ_WORD && !cell->bytes) {
      if (!visit(at, cell++, address, value)) return false;
      offset += CJ_WORD;
      continue;
    }
    at->no_memory = !cell->bytes && !cj_cell_split(at->worker->launch->history, cell);
    if (at->no_memory || !visit(at, &cell->bytes[byte], address, value & UINT8_MAX)) return false;
    offset++;
    cell += byte == CJ_WORD - 1;
  }
  return true;
}

enum { PAGE_BYTES = CJ_PAGE_WORDS * CJ_WORD };

// Returns the offset at which the range leaves the page that holds its byte `offset`.
static size_t page_end(const char *start, size_t offset, size_t size) {
  size_t end = offset + PAGE_BYTES - (uintptr_t)(start + offset) % PAGE_BYTES;
  return end < size ? end : size;
}

static bool visit_pages(search *at, const cj_access *access) {
  struct cj_history *history = at->worker->launch->history;
  bool passed = true;
  for (size_t offset = 0, end; passed && offset < access->bytes; offset = end) {
    const char *address = access->address + offset;
    end = page_end(access->address, offset, access->bytes);
    cj_cell *cells = cj_history_lock(history, address, true);
    at->no_memory = !cells;
    passed = cells && visit_cells(at, cells + (uintptr_t)address % PAGE_BYTES / CJ_WORD, access,
                                  offset, end);
    cj_history_unlock(history, address);
  }
  return passed;
}

void cj_races_forget(cj_range range) {
  struct cj_history *history = cj_this_worker->launch->history;
  for (size_t offset = 0, end; offset < range.size; offset = end) {
    const char *address = range.start + offset;
    end = page_end(range.start, offset, range.size);
    cj_cell *cells = cj_history_lock(history, address, false);
    if (cells)
      cj_cells_clear(cells + (uintptr_t)address % PAGE_BYTES / CJ_WORD,
                     (end - offset + CJ_WORD - 1) / CJ_WORD);
    cj_history_unlock(history, address);
  }
}

static bool is_atomic(const cj_mark *mark) {
  return (mark->flags & (CJ_CPU_SYNCHRONIZED | CJ_CPU_VOLATILE)) == CJ_CPU_SYNCHRONIZED;
}

__attribute__((noreturn)) static void report(const search *at, const cj_access *access,
                                             const cj_region *region) {
  const cj_worker *worker = at->worker;
  if (at->no_memory) {
    cj_launch_fail(worker->launch,
                   cj_error(CUDAJIT_ERROR_OUT_OF_MEMORY,
                            "%s touches too much memory for the check of races; use smaller arrays",
                            worker->launch->kernel->info->name));
    cj_stack_abandon(worker->stack);
  }
  const cj_mark *earlier = &at->earlier;
  const uint32_t *grid = worker->launch->desc->grid;
  bool other_block = earlier->block != at->now.block;
  char block[64] = "";
  if (other_block)
    snprintf(block, sizeof block, " of block (%u, %u, %u)", earlier->block % grid[0],
             earlier->block / grid[0] % grid[1], earlier->block / grid[0] / grid[1]);
  const char *site = worker->races->sites + earlier->site;
  cj_cpu_fail_with(
      "the other thread", site,
      "a race: it %s%s byte %td of %s memory at %.*s, which thread (%u, %u, %u)%s %s%s "
      "at %.*s with no %s between",
      is_atomic(&at->now) ? "atomically " : "", access->flags & CJ_CPU_WRITES ? "writes" : "reads",
      at->address - region->range.start, at->shared ? "shared" : "global", CJ_LINE(access->site),
      CJ_THREAD(worker, earlier->thread), block, is_atomic(earlier) ? "atomically " : "",
      earlier->flags & CJ_CPU_WRITES ? "wrote" : "read", CJ_LINE(site),
      other_block ? "fence and atomic operation" : "barrier");
}

void cj_races_check(cj_worker *worker, const cj_access *access, const cj_region *region) {
  struct cj_races *own = worker->races;
  unsigned thread = worker->block.thread;
  search at = {worker, region->kind == CJ_FOR_SHARED,
               .now = {(uint32_t)(access->site - own->sites), own->block, worker->block.phase,
                       own->clocks ? own->clocks[thread][thread % CJ_CPU_WARP] : 0,
                       worker->launch->history->time, 0, (uint16_t)thread, (uint8_t)access->flags}};
  bool passed =
      at.shared ? visit_cells(&at, own->shared + (access->address - region->range.start) / CJ_WORD,
                              access, 0, access->bytes)
                : visit_pages(&at, access);
  if (!passed) report(&at, access, region);
}
