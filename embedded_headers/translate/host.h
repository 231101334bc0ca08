// What the host code of a translation needs. The translator copies this file into its output, with
// the headers that it names in quotes.
#include <cudajit.h>

#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <utility>

#include "../program/cuda_runtime.h"
#include "../program/cudajit/translation.h"
#include "host_math.h"

// The program's own text must mean what it meant to the translator.
#define __CUDACC__ 1
#define __CUDAJIT__ 1
#define __CUDAJIT_OPENCL__ 1

// This takes what stood between <<< and >>>.
inline bool cuda_configure(dim3 grid, dim3 block, size_t shared_bytes = 0,
                           cudaStream_t stream = 0) {
  return __cudaPushCallConfiguration(grid, block, shared_bytes, stream);
}

template <class T> T cuda_unqualified(T);
template <class... Parameters> struct cuda_kernel {
  typedef void (*pointer)(decltype(cuda_unqualified(std::declval<Parameters>()))...);
};
template <class T> T cuda_unused() { return T(); }

template <class... Parameters>
void cuda_run(typename cuda_kernel<Parameters...>::pointer kernel, const Parameters &...values) {
  void *args[] = {(void *)__builtin_addressof(values)..., nullptr};
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
  __cudaPopCallConfiguration(&grid, &block, &shared_bytes, &stream);
  cudaError_t error =
      cudaLaunchKernel((const void *)kernel, grid, block, args, shared_bytes, stream);
  // Few programs check a launch, and one that fails here may have worked under CUDA.
  if (error) fprintf(stderr, "a kernel was not launched: %s\n", cudaGetErrorString(error));
  if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorInvalidValue) exit(1);
}

static bool cuda_register();
__attribute__((unused)) static const bool cuda_is_registered = cuda_register();
__attribute__((unused)) static int cuda_assertion_failed;
__attribute__((unused)) static char *cuda_null_pointer;
