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
  // The allowed distance from the correctly rounded result, in units of its last place.
  int double_ulps, float_ulps;
  rule rule;
  double double_absolute, float_absolute; // the allowed error where the rule measures it absolutely
  // For a function that is slow in MPFR, this estimates the result in long double with the C
  // library. It may use `got` as a starting value.
  long double (*estimate)(const row in, double got);
  // The call, if the signature does not determine it, as an expression in x, y, z and w of type T.
  // F(name) is the function for that type. These run only on a device, not as plain code.
  const char *call;
  // For an intrinsic, which exists only in float: the call in double that it approximates.
  const char *approximates;
} math_function;

extern const math_function math_functions[];
extern const size_t math_function_count;

#endif
