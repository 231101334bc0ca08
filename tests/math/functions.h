// Every math function, with its reference in MPFR and the error that it may have.
#ifndef FUNCTIONS_H
#define FUNCTIONS_H

#include <math.h>
#include <mpfr.h>
#include <stdbool.h>
#include <stddef.h>

#include "rules.h"

enum { OPERANDS = 4 };
typedef double row[OPERANDS];

typedef enum {
  X,      // name(x)
  X_Y,    // name(x, y)
  X_N,    // name(x, (int)y)
  N_X,    // name((int)y, x)
  X_Y_Z,  // name(x, y, z)
  X_Y_Z_W // name(x, y, z, w)
} signature;

typedef struct {
  const char *name;
  signature signature;
  void (*reference)(mpfr_t result, mpfr_t in[OPERANDS]);
  double low, high; // the usual range of the operands
  // Distance from the correctly rounded result, in units of its last place.
  int double_ulps, float_ulps;
  rule rule;
  double double_absolute, float_absolute; // where the rule measures so
  // Where MPFR is slow: the result in long double, from the C library. It may start from `got`.
  long double (*estimate)(const row in, double got);
  // If the signature does not say it: the call, in x, y, z and w, of type T. F(name) is the
  // function for that type. Only the GPU runs these.
  const char *call;
  // For an intrinsic, which exists only in float: the call in double that it approximates.
  const char *approximates;
} math_function;

extern const math_function math_functions[];
extern const size_t math_function_count;

#endif
