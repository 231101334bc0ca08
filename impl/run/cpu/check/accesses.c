// Checks one access: its bounds, its alignment, and whether it reads memory that nothing wrote.
#include "run/cpu/check/check.h"

#include <stdlib.h>

void cj_checks_begin_block(cj_worker *worker, uint64_t number) {
  if (worker->checks & CJ_CHECK_RACES) cj_races_begin_block(worker, number);
  if (!(worker->checks & CJ_CHECK_INIT)) return;
  size_t bytes = worker->block.shared_bytes / 8 + 1;
  if (!worker->shared_written) worker->shared_written = cj_cpu_calloc(bytes, 1);
  memset((void *)worker->shared_written, 0, bytes);
}

void cj_checks_free(cj_worker *worker) {
  for (unsigned i = 0; worker->locals && i < worker->launch->threads; i++)
    cj_buffer_free(&worker->locals[i]);
  free(worker->locals);
  free((void *)worker->shared_written);
  cj_races_free(worker);
  cj_meetings_free(worker);
}

// The start of each report, and its arguments.
#define ACCESS "a %s of %zu bytes at %.*s "
#define ABOUT(access)                                                                              \
  (access)->flags &CJ_CPU_WRITES ? "write" : "read", (access)->bytes, CJ_LINE((access)->site)

static const char *space_of(cj_purpose kind) {
  return kind == CJ_FOR_SHARED     ? "shared"
         : kind == CJ_FOR_LOCAL    ? "local"
         : kind == CJ_FOR_CONSTANT ? "constant"
                                   : "global";
}

__attribute__((noreturn)) static void out_of_bounds(const cj_access *access, cj_range object) {
  const cj_worker *worker = cj_this_worker;
  const cj_cpu_kernel *code = worker->launch->kernel->native;
  const cj_region *region = cj_cpu_region(object.start);
  bool is_dynamic = object.start == worker->block.shared + code->shared_bytes &&
                    object.size == worker->launch->desc->shared_bytes;
  cj_cpu_fail_with("allocated in", region ? region->made_at : NULL,
                   ACCESS "is out of bounds: at byte %lld of %zu bytes of %s memory%s",
                   ABOUT(access), (long long)((uintptr_t)access->address - (uintptr_t)object.start),
                   object.size,
                   is_dynamic ? "shared" : space_of(region ? region->kind : CJ_FOR_LOCAL),
                   is_dynamic ? ", which is the dynamic shared memory that the launch gave" : "");
}

static void check_alignment(const cj_access *access) {
  unsigned alignment = access->flags % (1U << CJ_CPU_ALIGNMENT_END) >> CJ_CPU_ALIGNMENT_SHIFT;
  if ((uintptr_t)access->address & (alignment - 1))
    cj_cpu_fail(true, ACCESS "is misaligned: %s0x%zx is no multiple of %u", ABOUT(access),
                access->flags & CJ_CPU_BY_OFFSET ? "the offset " : "",
                (size_t)(uintptr_t)access->address, alignment);
}

static bool holds(const cj_region *region, const cj_access *access) {
  return region && cj_range_holds(region->range, access->address, access->bytes);
}

// Finds the object that a pointer came from, and makes sure that the access stays inside it.
static const cj_region *look_up(const cj_access *access, const char *pointer) {
  const cj_region *region = cj_cpu_region(pointer);
  if (holds(region, access)) return region;
  cj_range object = region ? region->range : (cj_range){0};
  bool may_be_outside = cj_may_precede_array(region, pointer);
  // The pointer may be just past the end of its object, where another may start.
  if (pointer && (!region || object.start == pointer)) {
    region = cj_cpu_region(pointer - 1);
    if (holds(region, access)) return region;
    if (region && !object.start) object = region->range;
  }
  // A pointer may also lie outside of all objects, while the offset brings the access back in.
  if (!object.start || may_be_outside) {
    region = cj_cpu_region(access->address);
    if (holds(region, access)) return region;
    if (region && !object.start) object = region->range;
  }
  if (object.start) out_of_bounds(access, object);
  cj_cpu_fail(true, ACCESS "is out of bounds: 0x%zx is not the device's memory", ABOUT(access),
              (size_t)(uintptr_t)access->address);
}

static void check_permission(const cj_access *access, const cj_region *region) {
  if (region->kind == CJ_FOR_VIEW)
    cj_cpu_fail(true, ACCESS "is out of bounds: it takes a texture or surface for a pointer",
                ABOUT(access));
  if (region->freed)
    cj_cpu_fail_with("freed in", region->freed_at,
                     ACCESS
                     "is out of bounds: it uses %zu bytes of global memory that were freed%s%.*s",
                     ABOUT(access), region->range.size, region->freed_at ? " at " : "",
                     CJ_LINE(region->freed_at ? region->freed_at : ""));
  if (region->kind == CJ_FOR_CONSTANT && access->flags & CJ_CPU_WRITES)
    cj_cpu_fail(true, ACCESS "changes constant memory", ABOUT(access));
}

static void check_written(const cj_access *access, const cj_region *region) {
  size_t offset = (size_t)(access->address - region->range.start);
  if (!(access->flags & CJ_CPU_WRITES) || access->flags & CJ_CPU_UPDATES) {
    size_t missing = 0;
    size_t first = 0;
    for (size_t at = offset; at < offset + access->bytes; at++)
      if (!cj_is_written(region, at) && !missing++) first = at;
    if (access->flags & CJ_CPU_COPIES ? missing == access->bytes : missing)
      cj_cpu_fail_with("allocated in", region->made_at,
                       "%s of %zu bytes at %.*s is uninitialised: nothing wrote byte %zu of %zu "
                       "bytes of %s memory",
                       access->flags & CJ_CPU_WRITES ? "an atomic update" : "a read", access->bytes,
                       CJ_LINE(access->site), first, region->range.size, space_of(region->kind));
  }
  if (access->flags & CJ_CPU_WRITES) cj_set_written(region->written, offset, access->bytes);
}

// `object` is where the access may go, or has the start NULL if `pointer` must be looked up.
static void check(cj_worker *worker, const cj_access *access, cj_range object,
                  const char *pointer) {
  if (!access->bytes) return;
  worker->site = access->site;
  bool by_offset = access->flags & CJ_CPU_BY_OFFSET;
  bool is_known = object.start || by_offset;
  if (is_known && !cj_range_holds(object, access->address, access->bytes))
    out_of_bounds(access, object);
  // A known object has no region if it is a local variable that was not announced.
  const cj_region *region = by_offset  ? NULL
                            : is_known ? cj_cpu_region(access->address)
                                       : look_up(access, pointer);
  if (region) check_permission(access, region);
  check_alignment(access);
  unsigned races = !region || access->flags & CJ_CPU_ONLY_INIT       ? 0
                   : region->kind == CJ_FOR_SHARED                   ? CJ_CHECK_RACE
                   : region->kind & (CJ_FOR_LOCAL | CJ_FOR_CONSTANT) ? 0
                                                                     : CJ_CHECK_GLOBAL_RACE;
  if (worker->checks & races) cj_races_check(worker, access, region);
  if (region && region->written) check_written(access, region);
  worker->site = NULL;
}

static void check_in_bounds(cj_worker *worker, const cj_access *access, cj_cpu_bounds bounds) {
  if (bounds.size == CJ_CPU_LOOK_UP) {
    check(worker, access, (cj_range){0}, bounds.start);
    return;
  }
  cj_range object = {bounds.start, (size_t)(bounds.size < 0 ? ~bounds.size : bounds.size)};
  // Bounds that were looked up may be those of the object after the pointer's own.
  if (!(access->flags & CJ_CPU_BY_OFFSET) && (uintptr_t)access->address < (uintptr_t)object.start &&
      access->flags & CJ_CPU_LOOKED_UP)
    check(worker, access, (cj_range){0}, bounds.start);
  else check(worker, access, object, NULL);
}

static inline bool passes(const char *address, size_t bytes, unsigned flags, const char *start,
                          long long size) {
  unsigned alignment = flags % (1U << CJ_CPU_ALIGNMENT_END) >> CJ_CPU_ALIGNMENT_SHIFT;
  return size >= 0 && cj_range_holds((cj_range){start, (size_t)size}, address, bytes) &&
         !((uintptr_t)address & (alignment - 1));
}

void cj_cpu_access(const char *address, unsigned long long bytes, unsigned flags, const char *start,
                   long long size, const char *site, unsigned long long value) {
  if (!passes(address, bytes, flags, start, size))
    check_in_bounds(cj_this_worker, &(cj_access){address, bytes, flags, site, value},
                    (cj_cpu_bounds){start, size});
}

void cj_cpu_access_lanes(const char *const *addresses, unsigned long long bytes, unsigned flags,
                         const char *start, long long size, const char *site,
                         const unsigned long long *values, unsigned first, unsigned mask) {
  for (const char *const *checked = NULL; mask;) {
    unsigned lane = (unsigned)__builtin_ctz(mask);
    mask &= mask - 1;
    if (passes(addresses[lane], bytes, flags, start, size)) continue;
    cj_worker *worker = cj_this_worker;
    // If a row of lanes reads one address, whatever races with one of them races with the first or
    // the last, unless __syncwarp has set them apart.
    if (checked && *checked == addresses[lane] && !(flags & CJ_CPU_WRITES) && mask &&
        addresses[__builtin_ctz(mask)] == *checked && !worker->has_synced_a_warp)
      continue;
    checked = &addresses[lane];
    worker->block.thread = first + lane;
    check_in_bounds(worker,
                    &(cj_access){addresses[lane], bytes, flags, site, values ? values[lane] : 0},
                    (cj_cpu_bounds){start, size});
  }
}

// These programs do not tell volatile accesses from atomic ones, and give no values.
void cj_cpu_check(const char *address, unsigned long long bytes, unsigned flags, const char *base,
                  unsigned long long extent, const char *site) {
  if (flags & CJ_CPU_SYNCHRONIZED) flags |= CJ_CPU_ONLY_INIT;
  check(cj_this_worker, &(cj_access){address, bytes, flags, site, 0},
        (cj_range){extent ? base : NULL, extent}, base);
}
