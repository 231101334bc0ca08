// The implementation of base/os/float_mode.h for x86-64.
#ifndef CJ_X86_64_FLOAT_MODE_H
#define CJ_X86_64_FLOAT_MODE_H

#include <stdint.h>
#include <xmmintrin.h>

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

#endif
