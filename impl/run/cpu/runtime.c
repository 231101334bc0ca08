// The run-time functions that a kernel on the CPU can call.
#include "base/error.h"
#include "base/os/process.h"
#include "base/os/processor.h"
#include "run/cpu/check/check.h"
#include "run/cpu/cpu.h"
#include "run/cpu/object.h"
#include "run/cpu/worker.h"

#include <string.h>

cj_cpu_block *cj_cpu_current(void) { return &cj_this_worker->block; }

unsigned long long cj_cpu_clock(void) { return cj_cycles(); }

unsigned long long cj_cpu_nanoseconds(void) { return (unsigned long long)cj_nanoseconds(); }

void cj_cpu_trap(void) {
  if (cj_this_worker->depth) cj_cpu_fail(true, "it trapped at %.*s", CJ_LINE(cj_cpu_caller()));
  cj_cpu_fail(true, "it trapped");
}

CJ_CPU_CALL static void cj_cpu_refuse(const char *reason) { cj_cpu_fail(false, "%s", reason); }

void cj_cpu_barriers_differ(void) {
  cj_cpu_fail(
      false,
      "its threads wait at different barriers; all that have not returned must reach the same one");
}

CJ_CPU_CALL static void assertion_failed(const char *text, const char *file, unsigned line) {
  if (!cj_cpu_is_string(text, SIZE_MAX) || !cj_cpu_is_string(file, SIZE_MAX)) cj_cpu_trap();
  cj_cpu_fail(true, "assertion '%s' failed at %s:%u", text, file, line);
}

void cj_cpu_need_stack(unsigned long long bytes) {
  // The run time's own functions and the host's signal handlers use the rest.
  enum { RESERVE = 512 << 10 };
  uintptr_t left = (uintptr_t)__builtin_frame_address(0) - (uintptr_t)cj_this_worker->stack->bottom;
  if (left < RESERVE || left - RESERVE < bytes)
    cj_cpu_fail(true,
                "it overflows its stack of %d MiB; look for a recursion that does not end, or for "
                "large local arrays",
                CJ_STACK_BYTES >> 20);
}

// The operands are volatile, which keeps the operation between the two changes of the rounding
// mode.
#define ROUNDED(name, Real, fuse, root)                                                            \
  static uint64_t name(cj_cpu_operation operation, const uint64_t bits[3]) {                       \
    Real given[3];                                                                                 \
    for (int i = 0; i < 3; i++) memcpy(&given[i], &bits[i], sizeof given[i]);                      \
    volatile Real a = given[0], b = given[1], c = given[2], result = 0;                            \
    volatile int64_t whole = (int64_t)bits[0];                                                     \
    double wide;                                                                                   \
    memcpy(&wide, bits, sizeof wide);                                                              \
    if (operation == CJ_CPU_ADD) result = a + b;                                                   \
    else if (operation == CJ_CPU_MULTIPLY) result = a * b;                                         \
    else if (operation == CJ_CPU_DIVIDE) result = a / b;                                           \
    else if (operation == CJ_CPU_FUSE) result = fuse(a, b, c);                                     \
    else if (operation == CJ_CPU_ROOT) result = root(a);                                           \
    else if (operation == CJ_CPU_FROM_DOUBLE) result = (Real)(*(volatile double *)&wide);          \
    else if (operation == CJ_CPU_FROM_SIGNED || whole >= 0) result = (Real)whole;                  \
    else result = 2 * (Real)(whole = (int64_t)(bits[0] >> 1 | (bits[0] & 1)));                     \
    given[0] = result;                                                                             \
    uint64_t out = 0;                                                                              \
    memcpy(&out, given, sizeof given[0]);                                                          \
    return out;                                                                                    \
  }
ROUNDED(rounded_float, float, cj_fuse_floats, cj_root_of_float)
ROUNDED(rounded_double, double, cj_fuse_doubles, cj_root_of_double)

unsigned long long cj_cpu_rounded(cj_cpu_operation operation, cj_cpu_rounding rounding,
                                  int in_double, unsigned long long a, unsigned long long b,
                                  unsigned long long c) {
  const uint64_t bits[] = {a, b, c};
  cj_rounding before = cj_swap_rounding((cj_rounding)rounding);
  uint64_t result = (in_double ? rounded_double : rounded_float)(operation, bits);
  cj_swap_rounding(before);
  return result;
}

uintptr_t cj_cpu_resolve(const char *name) {
  // clang-format off
  static const cj_import table[] = {
      {"vprintf", (void (*)(void))cj_cpu_print},
      {"__assertfail", (void (*)(void))assertion_failed},
      {"malloc", (void (*)(void))cj_cpu_malloc},
      {"__cuda_syscall_aligned_malloc", (void (*)(void))cj_cpu_aligned_malloc},
      {"free", (void (*)(void))cj_cpu_free},
      CJ_IMPORT(cj_cpu_nanoseconds) CJ_IMPORT(cj_cpu_refuse)
      CJ_IMPORT(cj_cpu_current) CJ_IMPORT(cj_cpu_clock) CJ_IMPORT(cj_cpu_trap)
      CJ_IMPORT(cj_cpu_barriers_differ) CJ_IMPORT(cj_cpu_rounded) CJ_IMPORT(cj_cpu_texture)
      CJ_IMPORT(cj_cpu_surface) CJ_IMPORT(cj_cpu_check) CJ_IMPORT(cj_cpu_warp_met)
      CJ_IMPORT(cj_cpu_offer) CJ_IMPORT(cj_cpu_take) CJ_IMPORT(cj_cpu_exchange)
      CJ_IMPORT(cj_cpu_need_stack) CJ_IMPORT(cj_cpu_bounds_of) CJ_IMPORT(cj_cpu_dynamic_bounds)
      CJ_IMPORT(cj_cpu_access) CJ_IMPORT(cj_cpu_access_lanes) CJ_IMPORT(cj_cpu_check_callee)
      CJ_IMPORT(cj_cpu_enter) CJ_IMPORT(cj_cpu_leave) CJ_IMPORT(cj_cpu_add_local)
      CJ_IMPORT(cj_cpu_drop_locals) CJ_IMPORT(cj_cpu_release) CJ_IMPORT(cj_cpu_acquire)
      CJ_IMPORT(cj_cpu_warp_arrives) CJ_IMPORT(cj_cpu_warp_leaves) CJ_IMPORT(cj_cpu_at_barrier)
      CJ_IMPORT(cj_cpu_after_barrier) CJ_IMPORT(cj_cpu_at_warp_operation)
      CJ_IMPORT(cj_cpu_goes_on)};
  // clang-format on
  uintptr_t address = cj_import_find(table, CJ_COUNT(table), name);
  return address ? address : cj_import_helper(name);
}
