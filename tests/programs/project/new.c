#include "parts.h"

int *new_number(int value) {
  void *memory = NULL;
  cudaMalloc(&memory, sizeof value);
  cudaMemcpy(memory, &value, sizeof value, cudaMemcpyHostToDevice);
  return memory;
}
