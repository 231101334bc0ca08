#include <size.h>
#if __CUDA_ARCH__ >= 900
#include "include/../hopper.h"
#else
#define STEP 1
#endif

static_assert(sizeof TEXT == 6, "the option arrives as it was written");
template <int N, int S> __global__ void k(int *out) { *out = N * S; }
