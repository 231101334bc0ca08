// The implementation of base/os/float_mode.h for aarch64.
#ifndef CJ_AARCH64_FLOAT_MODE_H
#define CJ_AARCH64_FLOAT_MODE_H

#include <stdint.h>

typedef uint64_t cj_float_mode;

static inline cj_float_mode cj_get_float_mode(void) {
  cj_float_mode mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}

static inline void cj_set_float_mode(cj_float_mode mode) {
  __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory");
}

static inline cj_float_mode cj_use_default_float_mode(void) {
  cj_float_mode before = cj_get_float_mode();
  cj_set_float_mode(0);
  return before;
}

#endif
