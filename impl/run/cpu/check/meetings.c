// Implements --check=sync, which finds threads that skip a barrier or a warp operation while others
// wait for them there. A thread that has returned is not waited for, so leaving early is no fault.
// It is one only if the thread goes on to write to memory in the code that follows.
#include "run/cpu/check/check.h"

#include <stdlib.h>

typedef struct {
  // Since its last barrier: the barriers and warp operations that it has gone past, and where.
  uint64_t gone_past;
  const char *gone_to;
  bool at_barrier;
  // Since the block's last barrier: how often its masks named all lanes, and how often each lane.
  uint32_t named_all, named[CJ_CPU_WARP];
  // Its last warp operation with a mask of all lanes, and with any other mask.
  struct operation {
    uint64_t bit;
    const char *site;
    unsigned members;
  } last[2];
} record;

struct cj_meetings {
  unsigned settled_phase;
  bool has_warp_operations;
  record threads[];
};

static record *own_record(cj_worker *worker) {
  if (!worker->meetings)
    worker->meetings =
        cj_cpu_calloc(1, sizeof *worker->meetings + worker->launch->threads * sizeof(record));
  return &worker->meetings->threads[worker->block.thread];
}

void cj_cpu_goes_on(unsigned long long bits, const char *site) {
  record *own = own_record(cj_this_worker);
  if (bits & ~own->gone_past) own->gone_to = site;
  own->gone_past |= bits;
}

void cj_cpu_at_barrier(void) {
  record *own = own_record(cj_this_worker);
  own->gone_past = 0;
  own->at_barrier = true;
}

void cj_cpu_at_warp_operation(unsigned members, unsigned long long bit, const char *site) {
  cj_worker *worker = cj_this_worker;
  record *own = own_record(worker);
  unsigned lane = worker->block.thread % CJ_CPU_WARP;
  if (!(members >> lane & 1)) {
    worker->site = site;
    cj_cpu_fail(true, "a wrong mask: 0x%08x at %.*s does not name the thread's own lane, %u",
                members, CJ_LINE(site), lane);
  }
  worker->meetings->has_warp_operations = true;
  bool partial = members != UINT32_MAX;
  own->last[partial] = (struct operation){bit, site, members};
  own->named_all += !partial;
  for (unsigned left = partial ? members : 0; left; left &= left - 1)
    own->named[__builtin_ctz(left)]++;
}

// Two lanes must have named each other equally often, unless one has left early.
static void compare_lanes(cj_worker *worker, unsigned thread, unsigned other) {
  const record *own = &worker->meetings->threads[thread];
  const record *theirs = &worker->meetings->threads[other];
  unsigned lane = other % CJ_CPU_WARP;
  if (own->named_all + own->named[lane] <= theirs->named_all + theirs->named[thread % CJ_CPU_WARP])
    return;
  const struct operation *last = &own->last[own->named_all <= theirs->named_all];
  if (!theirs->at_barrier && !(theirs->gone_past & last->bit)) return;
  worker->block.thread = thread;
  worker->site = last->site;
  if (theirs->at_barrier)
    cj_cpu_fail(true,
                "a wrong mask: 0x%08x at %.*s names thread (%u, %u, %u), which waits at a barrier "
                "instead of taking part",
                last->members, CJ_LINE(last->site), CJ_THREAD(worker, other));
  cj_cpu_fail_with("the other thread", theirs->gone_to,
                   "a wrong mask: 0x%08x at %.*s names thread (%u, %u, %u), which goes on to %.*s "
                   "instead of taking part",
                   last->members, CJ_LINE(last->site), CJ_THREAD(worker, other),
                   CJ_LINE(theirs->gone_to));
}

// This runs when every thread has either ended or reached a barrier.
static void settle_warps(cj_worker *worker) {
  struct cj_meetings *all = worker->meetings;
  unsigned threads = worker->launch->threads;
  for (unsigned thread = 0; all->has_warp_operations && thread < threads; thread++) {
    unsigned first = thread - thread % CJ_CPU_WARP;
    for (unsigned other = first; other < first + CJ_CPU_WARP && other < threads; other++)
      compare_lanes(worker, thread, other);
  }
  for (record *each = all->threads; each < all->threads + threads; each++) {
    each->at_barrier = false;
    if (!all->has_warp_operations) continue;
    each->named_all = 0;
    memset(each->named, 0, sizeof each->named);
  }
  all->has_warp_operations = false;
}

// The first thread that leaves the barrier does the work.
void cj_cpu_after_barrier(unsigned long long bit, const char *site) {
  cj_worker *worker = cj_this_worker;
  struct cj_meetings *all = worker->meetings;
  if (all->settled_phase == worker->block.phase) return;
  all->settled_phase = worker->block.phase;
  for (unsigned other = 0; other < worker->launch->threads; other++) {
    const record *theirs = &all->threads[other];
    if (!(theirs->gone_past & bit)) continue;
    worker->site = site;
    cj_cpu_fail_with(
        "the other thread", theirs->gone_to,
        "a skipped barrier: it waits at %.*s for thread (%u, %u, %u), which goes on to "
        "%.*s instead",
        CJ_LINE(site), CJ_THREAD(worker, other), CJ_LINE(theirs->gone_to));
  }
  settle_warps(worker);
}

void cj_meetings_end_block(cj_worker *worker) {
  if (!worker->meetings) return;
  settle_warps(worker);
  for (unsigned i = 0; i < worker->launch->threads; i++) worker->meetings->threads[i].gone_past = 0;
}

void cj_meetings_free(cj_worker *worker) { free(worker->meetings); }
