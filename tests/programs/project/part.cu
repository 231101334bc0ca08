// The static names are the same as in main.cu, on purpose.
#include "parts.h"

__device__ int base;
__device__ int shifted(int number) { return base * number; }

static __device__ int digit;
static __global__ void append(int *number) { *number = shifted(*number) + digit; }

void append_in_part(int *number) {
  const int two = 2;
  cudaMemcpyToSymbol(digit, &two, sizeof two);
  append<<<1, 1>>>(number);
}
