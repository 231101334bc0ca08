// The processor's floating-point mode: rounding, flushing of denormals, and traps. The host may
// have set any, but kernels and drivers' compilers need the default one.
#ifndef CJ_FLOAT_MODE_H
#define CJ_FLOAT_MODE_H

#include <stdint.h>
#include <xmmintrin.h>

// <fenv.h> would make a program that only loads kernels link the math library.
typedef struct {
  unsigned vector;
  uint16_t x87;
} cj_float_mode;

static inline void cj_set_float_mode(cj_float_mode mode) {
  _mm_setcsr(mode.vector);
  // An exception that was masked until now must not trap later.
  __asm__ volatile("fnclex; fldcw %0" : : "m"(mode.x87));
}

// Rounds to nearest, keeps denormals and masks all traps. Returns the mode that it replaced.
static inline cj_float_mode cj_use_default_float_mode(void) {
  cj_float_mode before = {.vector = _mm_getcsr()};
  __asm__ volatile("fnstcw %0" : "=m"(before.x87));
  cj_set_float_mode((cj_float_mode){0x1f80, 0x37f});
  return before;
}

#endif
