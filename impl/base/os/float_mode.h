// The processor's floating-point mode: rounding, flushing of denormals, and traps. The host may
// have set any, but kernels and drivers' compilers need the default one.
#ifndef CJ_FLOAT_MODE_H
#define CJ_FLOAT_MODE_H

// cj_use_default_float_mode rounds to nearest, keeps denormals and masks all traps. It returns the
// previous mode, which you restore with cj_set_float_mode.

#ifdef __x86_64__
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

static inline cj_float_mode cj_use_default_float_mode(void) {
  const cj_float_mode usual = {0x1f80, 0x37f};
  cj_float_mode before = {_mm_getcsr(), 0};
  __asm__ volatile("fnstcw %0" : "=m"(before.x87));
  cj_set_float_mode(usual);
  return before;
}
#else
#include <fenv.h>

typedef fenv_t cj_float_mode;

static inline void cj_set_float_mode(cj_float_mode mode) { fesetenv(&mode); }

static inline cj_float_mode cj_use_default_float_mode(void) {
  cj_float_mode before;
  fegetenv(&before);
  fesetenv(FE_DFL_ENV);
  return before;
}
#endif

#endif
