#include "parts.h"

int read_number(const int *number) {
  int value = 0;
  cudaMemcpy(&value, number, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}
