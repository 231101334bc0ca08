// Kernels for the CPU follow Linux's calling convention on every system, so that one saved program
// serves both. These functions pass their calls on to the C library and libgcc of Windows.
#include "base/os/machine_code.h"

#include <string.h>

__extension__ typedef __int128 i128;
__extension__ typedef unsigned __int128 u128;

// NOLINTBEGIN(bugprone-macro-parentheses)
#define COMPLEX(F, letter, Real)                                                                   \
  F(__mul##letter##c3, Real _Complex, (Real a, Real b, Real c, Real d),                            \
    __builtin_complex(a, b) * __builtin_complex(c, d))                                             \
  F(__div##letter##c3, Real _Complex, (Real a, Real b, Real c, Real d),                            \
    __builtin_complex(a, b) / __builtin_complex(c, d))
// NOLINTEND(bugprone-macro-parentheses)
#define CONVERSIONS(F, letter, Real)                                                               \
  F(__fix##letter##fti, i128, (Real a), (i128)a)                                                   \
  F(__fixuns##letter##fti, u128, (Real a), (u128)a)                                                \
  F(__floatti##letter##f, Real, (i128 a), (Real)a)                                                 \
  F(__floatunti##letter##f, Real, (u128 a), (Real)a)
// clang-format off
#define HELPERS(F)                                                                                 \
  F(memcpy, void *, (void *to, const void *from, size_t size), memcpy(to, from, size))             \
  F(memmove, void *, (void *to, const void *from, size_t size), memmove(to, from, size))           \
  F(memset, void *, (void *to, int byte, size_t size), memset(to, byte, size))                     \
  F(__divti3, i128, (i128 a, i128 b), a / b) F(__udivti3, u128, (u128 a, u128 b), a / b)           \
  F(__modti3, i128, (i128 a, i128 b), a % b) F(__umodti3, u128, (u128 a, u128 b), a % b)           \
  F(__powisf2, float, (float a, int n), __builtin_powif(a, n))                                     \
  F(__powidf2, double, (double a, int n), __builtin_powi(a, n))                                    \
  CONVERSIONS(F, s, float) CONVERSIONS(F, d, double) COMPLEX(F, s, float) COMPLEX(F, d, double)
// clang-format on

#define DEFINE(name, Result, parameters, value)                                                    \
  CJ_CPU_CALL static Result for_kernels_##name parameters { return value; }
HELPERS(DEFINE)

#define ENTRY(name, ...) {#name, (void (*)(void))for_kernels_##name},
const cj_import cj_system_helpers[] = {HELPERS(ENTRY)};
const size_t cj_system_helper_count = sizeof cj_system_helpers / sizeof *cj_system_helpers;
