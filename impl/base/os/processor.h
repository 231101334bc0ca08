// The processor that this process runs on. None of these functions uses thread-local storage or the
// math library.
#ifndef CJ_OS_PROCESSOR_H
#define CJ_OS_PROCESSOR_H

#include <stddef.h>
#include <stdint.h>

// The level of x86-64 from 1 to 4, as the psABI defines it. aarch64 has only the level 1.
unsigned cj_processor_level(void);
// Writes the model's name, or "" if the processor has none.
void cj_processor_name(char *name, size_t size);
// Returns 0 if it is unknown.
uint64_t cj_largest_cache_bytes(void);

// Reads a counter that goes up a few billion times a second.
uint64_t cj_cycles(void);
// Tells the processor that this thread is polling.
void cj_pause(void);

typedef enum { CJ_ROUND_TO_NEAREST, CJ_ROUND_DOWN, CJ_ROUND_UP, CJ_ROUND_TO_ZERO } cj_rounding;
// Sets how this thread's arithmetic rounds, and returns how it did before.
cj_rounding cj_swap_rounding(cj_rounding rounding);

// Each is one instruction, which every processor that can run kernels has.
float cj_fuse_floats(float a, float b, float c);
double cj_fuse_doubles(double a, double b, double c);
float cj_root_of_float(float a);
double cj_root_of_double(double a);

#endif
