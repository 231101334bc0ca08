// The programs in this folder check themselves. They are plain CUDA, so nvcc builds them too.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <vector>

#define EXPECT(condition)                                                                          \
  ((condition) ? (void)0                                                                           \
               : (std::printf("%s:%d: %s\n", __FILE__, __LINE__, #condition), std::exit(1)))
#define OK(call) expect_code(call, cudaSuccess, __FILE__, __LINE__)
#define FAILS(call, code) (expect_code(call, code, __FILE__, __LINE__), (void)cudaGetLastError())

inline void expect_code(cudaError_t got, cudaError_t expected, const char *file, int line) {
  if (got == expected) return;
  std::printf("%s:%d: expected %s, got %s\n", file, line, cudaGetErrorName(expected),
              cudaGetErrorString(got));
  std::exit(1);
}

template <class T> T *zeros(size_t count = 1) {
  T *memory;
  OK(cudaMalloc(&memory, count * sizeof(T)));
  OK(cudaMemset(memory, 0, count * sizeof(T)));
  return memory;
}

template <class T> std::vector<T> values_at(const T *memory, size_t count) {
  std::vector<T> values(count);
  OK(cudaGetLastError());
  OK(cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDefault));
  return values;
}

template <class T> T value_at(const T *memory) { return values_at(memory, 1)[0]; }
