// Judges results against MPFR, on all cores.
#ifndef JUDGE_H
#define JUDGE_H

#include "functions.h"

typedef struct {
  double error;
  double x, y, got;
} finding;

// One function in one type, with the worst error seen so far by each measure.
typedef struct {
  const math_function *function;
  bool single;
  bool flushing;    // compiled with --ftz=true
  bool approximate; // and with --prec-div=false --prec-sqrt=false
  finding worst[MEASURES];
} trial;

// Whether CUDAJIT_TEST_SAMPLES asks for a long run, which also prints the worst errors.
bool is_long_run(void);

// Records the error of `got`. With `screened`, MPFR is skipped if the function's estimate shows an
// error no worse than one that MPFR has confirmed.
void judge(trial *t, const row in, double got, bool screened);
void note(trial *t, measure how, finding found);
// Also prints each error that exceeds its bound.
bool is_within_bounds(const trial *t);

// Calls work(context, i) for each i below `count`. Only a long run takes more than one core.
void for_each_in_parallel(size_t count, void (*work)(void *context, size_t i), void *context);

// Returns the expression that calls the function, written like `call` in functions.h.
const char *call_of(const math_function *function);

#endif
