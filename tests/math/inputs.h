// Operands for the math functions: special values, then random and hard ones in turn.
#ifndef INPUTS_H
#define INPUTS_H

#include "functions.h"

#include <stdint.h>

enum { SPECIALS = 16, SPECIAL_PAIRS = SPECIALS * SPECIALS };
extern const double specials[SPECIALS];

// Makes row `index` of the function's inputs. It depends only on the arguments, so any thread may
// make any row.
void make_input(const math_function *function, bool single, uint64_t seed, size_t index, row in);

#endif
