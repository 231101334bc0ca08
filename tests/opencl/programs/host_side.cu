// What the host code and the kernels of a translated program must agree on.
#include "common.h"

#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math_constants.h>

#define EXPECT(condition) (wrong += !(condition) && printf("line %d\n", __LINE__))
#define ONCE(name, ...) name##_kernel<<<1, 1>>>(__VA_ARGS__)

#ifdef __CUDACC__
#define ALIGNED __align__(16)
#else
#define ALIGNED
#endif
struct ALIGNED Point {
  float x, y, z;
};

__constant__ int pair[2];
__constant__ float *target;

__device__ int twice(int x) {
  // These lines vanish from the host's text.
  return 2 * x;
}
static const int line_after_a_device_function = __LINE__;

#ifdef __CUDACC__
__device__
#endif
    inline int unused_on_the_host() {
#define LATER 4
  return LATER;
}

__host__ __device__ __noinline__ float inverse_root(float x) { return rsqrtf(x); }

__global__ void second_kernel(const Point *__restrict__ points) { *target = points[1].x; }
__global__ void sum_kernel(float *out) { *out = twice(pair[0]) + pair[1]; }
__global__ void arch_kernel(float *out) { *out = __CUDA_ARCH__; }
// clang-format off
__global__ void text_kernel(float *out) { *out = sizeof "??!" + "a??="[3]; }
static const char trigraph[] = "??/";
// clang-format on

namespace outer {
template <class T, int N = 3, class = void> __global__ void fill(T *fill) { *fill = N; }
__global__ void fill(float *out, int value) { *out = value; }
} // namespace outer

__global__ void narrow_kernel(__half *halves, __nv_bfloat16 *wide, float *out) {
  half2 both = __hfma2(__floats2half2_rn(1.5f, 2), __half2half2(halves[0]), __float2half2_rn(1));
  halves[1] = both.x + both.y;
  *wide = __float2bfloat16(257.5f);
  *out = cuCimagf(cuCmulf(make_cuComplex(1, 2), make_cuComplex(3, 4))) + (CUDART_INF_F > 0);
}

__global__ void pitched_kernel(cudaPitchedPtr rows) {
  __stcs((float *)rows.ptr, __ldcs((float *)rows.ptr) + rows.pitch);
}

__global__ void check_kernel(int value) {
  assert(value == 1 && __builtin_LINE() > 40 && __builtin_FILE()[0]);
}

static cudaError_t upload(const void *symbol, const void *from, size_t size) {
  return cudaMemcpyToSymbol(symbol, from, size);
}

template <class T> static T fetch(const T *from) {
  T value;
  CHECK(cudaMemcpy(&value, from, sizeof value, cudaMemcpyDefault));
  return value;
}

static float *out;
static float result() { return fetch(out); }

int main(int argc, char **) {
  int wrong = 0;
  CHECK(cudaMalloc(&out, sizeof *out));
  EXPECT(line_after_a_device_function == 28 && !strcmp(__FILE__, "host_side.cu"));
  EXPECT(inverse_root(4) == 0.5f && sizeof trigraph == LATER);

  Point own[2] = {{1, 2, 3}, {4, 5, 6}}, *points;
  CHECK(cudaMalloc(&points, sizeof own));
  CHECK(cudaMemcpy(points, own, sizeof own, cudaMemcpyDefault));
  CHECK(cudaMemcpyToSymbol(target, &out, sizeof out));
  ONCE(second, points);
  EXPECT(result() == 4);

  int numbers[2] = {3, 4};
  CHECK(upload(pair, numbers, sizeof numbers));
  EXPECT(upload(numbers, numbers, sizeof numbers) == cudaErrorInvalidSymbol && cudaGetLastError());
  struct {
    void (*kernels[2])(float *);
  } table = {{sum_kernel, text_kernel}};
  if (argc) table.kernels[0]<<<1, 1>>>(out);
  EXPECT(result() == 10);
  if (argc) (*table.kernels[1])<<<1, 1>>>(out);
  EXPECT(result() == 4 + '=');

  cudaDeviceProp properties;
  CHECK(cudaGetDeviceProperties(&properties, 0));
  void *args[] = {&out};
  CHECK(cudaLaunchKernel(arch_kernel, 1, 1, args));
  EXPECT(result() == 100 * properties.major + 10 * properties.minor);

  argc ? ::outer::fill<float, (2 > 1) + 4><<<1, 1>>>(out) : outer::fill<<<1, 1>>>(out, 6);
  EXPECT(result() == 5);
  outer::fill<<<1, 1>>>(out);
  EXPECT(result() == 3);
  outer::fill<<<1, 1>>>(out, 6);
  EXPECT(result() == 6);

  __half *halves;
  __nv_bfloat16 *wide;
  CHECK(cudaMalloc(&halves, 2 * sizeof *halves));
  CHECK(cudaMalloc(&wide, sizeof *wide));
  const __half first = 0.5;
  CHECK(cudaMemcpy(halves, &first, sizeof first, cudaMemcpyDefault));
  ONCE(narrow, halves, wide, out);
  EXPECT(result() == 11 && __half2float(fetch(halves + 1)) == 3.75f &&
         __bfloat162float(fetch(wide)) == 258);
  // The double lies just above a tie, which its nearest float would hit.
  EXPECT(__half_as_ushort(2049.0000001) == 0x6801 && __half_as_ushort(2049) == 0x6800);
  EXPECT(__half_as_ushort(65520.0f) == 0x7c00 && __half_as_ushort(-6e-8f) == 0x8001);
  for (unsigned bits = 0; bits <= 0x7c00; bits++)
    EXPECT(__half_as_ushort(__half2float(__ushort_as_half(bits))) == bits);

  ONCE(pitched, make_cudaPitchedPtr(out, 4, 1, 1));
  EXPECT(result() == 15);

  ONCE(check, 1);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  ONCE(check, 2);
  EXPECT(cudaDeviceSynchronize() == cudaErrorAssert);
  return report(wrong, 0);
}
