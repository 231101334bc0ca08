// Operands for the math functions: special values, then random and hard ones in turn.
#ifndef INPUTS_H
#define INPUTS_H

#include "functions.h"

#include <stdint.h>

enum { SPECIALS = 16, SPECIAL_PAIRS = SPECIALS * SPECIALS };
extern const double specials[SPECIALS];

// Row `index` of the function's inputs. It depends on nothing else, so any thread may make it.
void make_input(const math_function *function, bool single, uint64_t seed, size_t index, row in);

#endif
