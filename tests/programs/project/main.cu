// Prints the digits 1, 2 and DIGIT. Each comes from another file.
#include "parts.h"

#include <cstdio>

static __device__ int digit;
static __global__ void append(int *number) { *number = shifted(*number) + digit; }

int main() {
  const int ten = 10, last = DIGIT;
  int *number = new_number(1);
  cudaMemcpyToSymbol(base, &ten, sizeof ten);
  cudaMemcpyToSymbol(digit, &last, sizeof last);
  append_in_part(number);
  append<<<1, 1>>>(number);
  std::printf("%d %s\n", read_number(number), cudaGetErrorString(cudaGetLastError()));
}
