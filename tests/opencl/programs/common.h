// What the three programs share. Each takes a size and a number of rounds, and prints the best time
// of a round: upload, kernels and download.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>

#define CHECK(call)                                                                                \
  do {                                                                                             \
    cudaError_t status = (call);                                                                   \
    if (status != cudaSuccess) {                                                                   \
      std::fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status));         \
      std::exit(1);                                                                                \
    }                                                                                              \
  } while (0)

inline int argument(int argc, char **argv, int index, int otherwise) {
  return index < argc ? std::atoi(argv[index]) : otherwise;
}

template <class Round> double best_milliseconds(int rounds, Round round) {
  double best = 1e30;
  for (int i = 0; i < rounds; i++) {
    timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    round();
    clock_gettime(CLOCK_MONOTONIC, &end);
    best = fmin(best, 1e3 * (end.tv_sec - start.tv_sec) + 1e-6 * (end.tv_nsec - start.tv_nsec));
  }
  return best;
}

inline int report(size_t wrong, double milliseconds) {
  std::printf("%zu wrong, %.4f ms\n", wrong, milliseconds);
  return wrong != 0;
}
