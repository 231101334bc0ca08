// The processor's floating-point mode: rounding, flushing of denormals, and traps. The host may
// have set any, but kernels and drivers' compilers need the default one.
#ifndef CJ_FLOAT_MODE_H
#define CJ_FLOAT_MODE_H

// cj_use_default_float_mode rounds to nearest, keeps denormals and masks all traps. It returns the
// previous mode, which you restore with cj_set_float_mode.
// <fenv.h> would make a program that only loads kernels link the math library.
#ifdef __aarch64__
#include "base/os/aarch64/float_mode.h"
#else
#include "base/os/x86_64/float_mode.h"
#endif

#endif
