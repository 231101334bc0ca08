// Every math function, with its reference in MPFR and the error that it may have.
#ifndef FUNCTIONS_H
#define FUNCTIONS_H

#include <mpfr.h>
#include <stdbool.h>
#include <stddef.h>

enum { OPERANDS = 4 };

typedef enum {
  X,     // name(x)
  X_Y,   // name(x, y)
  X_N,   // name(x, (int)y)
  N_X,   // name((int)y, x)
  CUSTOM // `call`, which only the GPU runs
} signature;

typedef enum {
  PLAIN,
  OSCILLATES, // a Bessel function, whose error near a zero is bounded in absolute terms
  REFLECTS,   // lgamma, likewise for negative arguments
  ANY_ZERO    // the sign of a zero result is open
} quirk;

typedef struct {
  const char *name;
  signature signature;
  void (*reference)(mpfr_t result, mpfr_t in[OPERANDS]);
  double low, high; // half of the inputs lie here, and the others anywhere
  // Distance from the correctly rounded result, in units of its last place.
  int double_ulps, float_ulps;
  quirk quirk;
  const char *call; // in x, y, z, w, of type T; F(name) is the function for that type
} math_function;

extern const math_function math_functions[];
extern const size_t math_function_count;

#endif
