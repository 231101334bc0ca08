// Implements warp operations, such as shuffles and votes, for threads that run one at a time.
#include "run/cpu/worker.h"

#include <stdlib.h>

struct cj_offer {
  unsigned members, value, source;
  long long answer; // negative until there is one
};

void cj_cpu_offer(unsigned members, unsigned value, unsigned source) {
  cj_worker *worker = cj_this_worker;
  if (!worker->offers && !(worker->offers = calloc(CJ_CPU_MAX_THREADS, sizeof *worker->offers)))
    cj_cpu_fail(false, "there is no memory for a warp's instruction");
  worker->offers[worker->block.thread] = (struct cj_offer){members, value, source, -1};
}

long long cj_cpu_take(void) { return cj_this_worker->offers[cj_this_worker->block.thread].answer; }

#define FOR_LANES(lane, mask)                                                                      \
  for (unsigned left_ = (mask), lane; left_ && ((lane) = (unsigned)__builtin_ctz(left_), true);    \
       left_ &= left_ - 1)

// Threads that have returned or wait at a barrier are not in `running`, and nobody waits for them.
// A thread whose mask leaves it out takes part if it has arrived by then, as it does on a GPU.
static void exchange_in_warp(struct cj_offer *offers, unsigned running) {
  unsigned waiting = 0;
  FOR_LANES(lane, running) waiting |= (unsigned)(offers[lane].answer < 0) << lane;
  bool stuck = waiting && waiting == running;
  for (unsigned alike; waiting; waiting &= ~alike) {
    const struct cj_offer *first = &offers[__builtin_ctz(waiting)];
    unsigned votes = alike = 0;
    FOR_LANES(lane, waiting) {
      if (offers[lane].members != first->members ||
          (!first->members && offers[lane].value != first->value))
        continue;
      alike |= 1U << lane;
      votes |= (unsigned)(offers[lane].value || !first->members) << lane;
    }
    if (first->members & running & ~alike) continue;
    FOR_LANES(lane, alike)
    offers[lane].answer =
        offers[lane].source < CJ_CPU_WARP ? offers[offers[lane].source].value : votes;
    stuck = false;
  }
  if (stuck) cj_cpu_fail(false, "the threads of a warp wait for each other with masks that differ");
}

void cj_cpu_exchange(void) {
  const cj_worker *worker = cj_this_worker;
  // These threads may be waiting for a block that has failed.
  if (atomic_load(&worker->launch->fault)) cj_stack_abandon(worker->stack);
  const cj_cpu_kernel *code = worker->launch->kernel->native;
  unsigned threads = worker->launch->threads;
  for (unsigned first = 0; worker->offers && first < threads; first += CJ_CPU_WARP) {
    unsigned running = 0;
    for (unsigned lane = 0; lane < CJ_CPU_WARP && first + lane < threads; lane++)
      running |= ((const cj_cpu_frame *)(worker->block.frames + (first + lane) * code->frame_bytes))
                         ->state %
                     2
                 << lane;
    exchange_in_warp(worker->offers + first, running);
  }
}
