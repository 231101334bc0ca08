// Finds out which piece of the device's memory an address belongs to.
#include "base/error.h"
#include "run/cpu/check/check.h"

void cj_cpu_add_local(const char *start, unsigned long long size) {
  cj_worker *worker = cj_this_worker;
  if (!worker->locals)
    worker->locals = cj_cpu_calloc(worker->launch->threads, sizeof *worker->locals);
  cj_buffer *own = &worker->locals[worker->block.thread];
  cj_buffer_append(own, &(cj_range){start, size}, sizeof(cj_range));
  if (!own->failed) return;
  cj_launch_fail(worker->launch, cj_out_of_memory());
  cj_stack_abandon(worker->stack);
}

void cj_cpu_drop_locals(unsigned count) {
  cj_worker *worker = cj_this_worker;
  if (!worker->locals) return;
  cj_buffer *own = &worker->locals[worker->block.thread];
  size_t bytes = count * sizeof(cj_range);
  own->size = bytes < own->size ? own->size - bytes : 0;
}

static const cj_region *other(cj_worker *worker, cj_range range, cj_purpose kind) {
  worker->other_region = (cj_region){range, kind, .written = NULL};
  return &worker->other_region;
}

// The stack and the frames also hold return addresses and saved values, so a kernel may reach only
// the variables that it has announced. A program without a list of symbols announces none.
static const cj_region *find_local(cj_worker *worker, const char *address, cj_range whole) {
  if (!worker->launch->module->symbols) return other(worker, whole, CJ_FOR_LOCAL);
  if (!worker->locals) return NULL;
  const cj_buffer *own = &worker->locals[worker->block.thread];
  const cj_range *locals = (const cj_range *)own->data;
  for (size_t i = own->size / sizeof *locals; i--;)
    if (cj_range_holds(locals[i], address, 1)) return other(worker, locals[i], CJ_FOR_LOCAL);
  return NULL;
}

static const cj_cpu_symbol *symbol_at(const cj_cpu_module *module, const char *address) {
  size_t low = 0;
  for (size_t high = module->symbol_count; low < high;) {
    size_t middle = low + (high - low) / 2;
    if ((uintptr_t)module->symbols[middle].start <= (uintptr_t)address) low = middle + 1;
    else high = middle;
  }
  return low ? &module->symbols[low - 1] : NULL;
}

static const cj_region *find_variable(cj_worker *worker, const char *address) {
  const cj_cpu_module *module = worker->launch->module;
  if (!module->symbols) return other(worker, cj_object_range(module->object), CJ_FOR_VARIABLE);
  const cj_cpu_symbol *symbol = symbol_at(module, address);
  if (!symbol || symbol->kind == CJ_CPU_FUNCTION) return NULL;
  cj_range range = {symbol->start, symbol->size};
  if (!cj_range_holds(range, address, 1)) return NULL;
  return other(worker, range, symbol->kind == CJ_CPU_CONSTANT ? CJ_FOR_CONSTANT : CJ_FOR_VARIABLE);
}

static const cj_region *find_kept(cj_worker *worker, const char *address) {
  uint64_t frees = worker->launch->cpu->allocations.frees;
  if (worker->frees != frees) worker->frees = frees, worker->region_count = 0;
  for (unsigned i = 0; i < worker->region_count && i < CJ_KEPT_REGIONS; i++)
    if (cj_range_holds(worker->regions[i].range, address, 1)) return &worker->regions[i];
  return NULL;
}

static const cj_region *find_allocation(cj_worker *worker, const char *address) {
  cj_region found;
  if (!cj_allocations_describe(&worker->launch->cpu->allocations, address,
                               worker->checks & CJ_CHECK_INIT, &found) ||
      (found.range.size && !cj_range_holds(found.range, address, 1)))
    return NULL;
  cj_region *kept = &worker->regions[worker->region_count++ % CJ_KEPT_REGIONS];
  *kept = found;
  return kept;
}

const cj_region *cj_cpu_region(const char *address) {
  cj_worker *worker = cj_this_worker;
  const cj_range shared = {worker->block.shared, worker->block.shared_bytes};
  if (cj_range_holds(shared, address, 1)) {
    worker->other_region = (cj_region){shared, CJ_FOR_SHARED, .written = worker->shared_written};
    return &worker->other_region;
  }
  const cj_region *kept = find_kept(worker, address);
  if (kept) return kept;
  const cj_launch *launch = worker->launch;
  const cj_range stack = {worker->stack->bottom,
                          (size_t)(worker->stack->top - worker->stack->bottom)};
  if (cj_range_holds(worker->frames, address, 1))
    return find_local(worker, address, worker->frames);
  if (cj_range_holds(stack, address, 1)) return find_local(worker, address, stack);
  if (cj_range_holds(launch->values, address, 1))
    return other(worker, launch->values, CJ_FOR_LOCAL);
  if (cj_object_contains(launch->module->object, address, 1)) return find_variable(worker, address);
  const cj_range grid_words = {(const char *)launch->grid_words, sizeof launch->grid_words};
  if (cj_range_holds(grid_words, address, 1)) return other(worker, grid_words, CJ_FOR_VARIABLE);
  return find_allocation(worker, address);
}

bool cj_may_precede_array(const cj_region *region, const char *pointer) {
  enum { LARGEST_ELEMENT = 16 };
  return region && region->kind & (CJ_FOR_VARIABLE | CJ_FOR_CONSTANT) &&
         !cj_range_holds(region->range, pointer, LARGEST_ELEMENT + 1);
}

static bool is_readable(const cj_region *region) {
  return region && !region->freed && region->kind != CJ_FOR_VIEW;
}

bool cj_cpu_is_string(const char *string, size_t most) {
  if (!cj_this_worker->checks || !most) return true;
  const cj_region *region = cj_cpu_region(string);
  if (!is_readable(region)) return false;
  size_t left = region->range.size - (size_t)(string - region->range.start);
  return most <= left || memchr(string, 0, left);
}

bool cj_cpu_is_part(const char *object, size_t offset, size_t size) {
  if (!cj_this_worker->checks) return true;
  const cj_region *region = cj_cpu_region(object);
  return is_readable(region) && cj_range_holds(region->range, object + offset, size);
}

void cj_cpu_check_callee(const void *function, const char *site) {
  cj_worker *worker = cj_this_worker;
  const cj_cpu_symbol *symbol = symbol_at(worker->launch->module, function);
  if (symbol && symbol->kind == CJ_CPU_FUNCTION && symbol->start == function) return;
  worker->site = site;
  cj_cpu_fail(true, "it calls 0x%zx at %.*s, which is no function of this program",
              (size_t)(uintptr_t)function, CJ_LINE(site));
}

cj_cpu_bounds cj_cpu_bounds_of(const char *pointer) {
  unsigned checks = cj_this_worker->checks;
  // Kernels may not write to constants, and may free their own allocations at any time. So these
  // are looked up again for each access.
  unsigned settled =
      CJ_FOR_LOCAL | (checks & CJ_CHECK_WATCH_SHARED ? 0 : CJ_FOR_SHARED) |
      (checks & CJ_CHECK_WATCH_GLOBAL ? 0 : CJ_FOR_HOST | CJ_FOR_REGISTERED | CJ_FOR_VARIABLE);
  const cj_region *region = cj_cpu_region(pointer);
  if (!region || region->freed || !(region->kind & settled) ||
      cj_may_precede_array(region, pointer))
    return (cj_cpu_bounds){pointer, CJ_CPU_LOOK_UP};
  return (cj_cpu_bounds){region->range.start, (long long)region->range.size};
}

cj_cpu_bounds cj_cpu_dynamic_bounds(const char *dynamic_shared) {
  const cj_worker *worker = cj_this_worker;
  long long size = worker->block.shared + worker->block.shared_bytes - dynamic_shared;
  return (cj_cpu_bounds){dynamic_shared, worker->checks & CJ_CHECK_WATCH_SHARED ? ~size : size};
}
