// Implements --check, which finds accesses that are out of bounds or misaligned, and races in
// shared memory.
#include "run/cpu/object.h"
#include "run/cpu/worker.h"

#include <stdlib.h>

// One access: its thread, how many barriers the block had passed, and how often the thread's warp
// had synchronised.
typedef struct {
  const char *site; // NULL if there was no access
  unsigned thread, phase, meetings;
} mark;

// For each byte of shared memory we keep the last write, and reads from two different threads. Two
// are enough, because at most one of them can be the next writer's.
struct cj_shadow {
  unsigned meetings[CJ_CPU_MAX_THREADS];
  struct {
    mark write, reads[2];
  } bytes[];
};

static struct cj_shadow *shadow_of(cj_worker *worker) {
  if (!worker->shadow)
    worker->shadow = calloc(1, sizeof *worker->shadow +
                                   worker->block.shared_bytes * sizeof worker->shadow->bytes[0]);
  if (!worker->shadow) cj_cpu_fail(false, "there is no memory for the check of shared memory");
  return worker->shadow;
}

void cj_cpu_warp_met(void) { shadow_of(cj_this_worker)->meetings[cj_this_worker->block.thread]++; }

static void refuse_race(const cj_worker *worker, const mark *earlier, const mark *now, bool wrote,
                        bool writes, size_t offset) {
  const unsigned *const *indices = worker->block.indices;
  const unsigned *meetings = worker->shadow->meetings;
  unsigned other = earlier->thread;
  if (!earlier->site || earlier->phase != now->phase || other == now->thread) return;
  if (other / CJ_CPU_WARP == now->thread / CJ_CPU_WARP && meetings[other] != earlier->meetings)
    return;
  cj_cpu_fail(true,
              "a race: it %s byte %zu of shared memory at %s, which thread (%u, %u, %u) %s at %s "
              "with no barrier between",
              writes ? "writes" : "reads", offset, now->site, indices[0][other], indices[1][other],
              indices[2][other], wrote ? "wrote" : "read", earlier->site);
}

static void look_for_races(cj_worker *worker, size_t offset, size_t size, bool writes,
                           const char *site) {
  struct cj_shadow *shadow = shadow_of(worker);
  unsigned thread = worker->block.thread;
  const mark now = {site, thread, worker->block.phase, shadow->meetings[thread]};
  for (size_t at = offset; at < offset + size; at++) {
    mark *reads = shadow->bytes[at].reads;
    refuse_race(worker, &shadow->bytes[at].write, &now, true, writes, at);
    if (writes) {
      for (int i = 0; i < 2; i++) refuse_race(worker, &reads[i], &now, false, true, at);
      shadow->bytes[at].write = now;
    } else {
      reads[reads[0].site && reads[0].phase == now.phase && reads[0].thread != thread] = now;
    }
  }
}

// Returns the region of memory that an address lies in, or an empty range.
static cj_range region_of(cj_worker *worker, const char *address) {
  const char *stack = __builtin_frame_address(0);
  const cj_range known[] = {worker->last_allocation,
                            {worker->block.shared, worker->block.shared_bytes},
                            worker->frames,
                            worker->arguments,
                            {stack, (size_t)(worker->stack_top - stack)}};
  for (size_t i = 0; i < sizeof known / sizeof *known; i++)
    if (cj_range_holds(known[i], address, 1)) return known[i];
  return worker->last_allocation = cj_allocations_find(&worker->cpu->allocations, address);
}

void cj_cpu_check(const char *address, unsigned long long bytes, unsigned flags, const char *base,
                  unsigned long long extent, const char *site) {
  cj_worker *worker = cj_this_worker;
  if (!bytes) return;
  const char *verb = flags & CJ_CPU_WRITES ? "write" : "read";
  cj_range shared = {worker->block.shared, worker->block.shared_bytes};
  cj_range object = extent ? (cj_range){base, extent} : region_of(worker, base);
  // A loop may have moved the base pointer out of its object, while the offset brings the access
  // back in.
  if (!object.start) object = region_of(worker, address);
  if (!object.start && !cj_object_contains(worker->kernel->module->native, address, bytes))
    cj_cpu_fail(true, "a %s of %llu bytes at %s is out of bounds: %p is not the device's memory",
                verb, bytes, site, (const void *)address);
  if (object.start && !cj_range_holds(object, address, bytes))
    cj_cpu_fail(
        true, "a %s of %llu bytes at %s is out of bounds: at byte %lld of %zu bytes of %s memory",
        verb, bytes, site, (long long)((uintptr_t)address - (uintptr_t)object.start), object.size,
        cj_range_holds(shared, object.start, object.size) ? "shared"
        : cj_range_holds(worker->frames, object.start, 1) ? "local"
                                                          : "global");
  unsigned alignment = flags >> CJ_CPU_ALIGNMENT_SHIFT;
  if ((uintptr_t)address % alignment)
    cj_cpu_fail(true, "a %s of %llu bytes at %s is misaligned: %p is no multiple of %u", verb,
                bytes, site, (const void *)address, alignment);
  if (!(flags & CJ_CPU_SYNCHRONIZED) && cj_range_holds(shared, address, bytes))
    look_for_races(worker, (uintptr_t)address - (uintptr_t)shared.start, bytes,
                   flags & CJ_CPU_WRITES, site);
}
