// C++ on both sides of a program.
#include "expect.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <complex>
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <thread>

#ifdef __aarch64__
#include <arm_neon.h>
#define ROOT_BY_INTRINSIC(x) vget_lane_f32(vsqrt_f32(vdup_n_f32(x)), 0)
#else
#include <immintrin.h>
#define ROOT_BY_INTRINSIC(x) _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(x)))
#endif

#if !defined(__CUDACC__) || !defined(__NVCC__) || !defined(__DRIVER_TYPES_H__) ||                  \
    !defined(__CUDA_RUNTIME_H__)
#error "helper code tests for these macros"
#endif

template <class Function> __global__ void apply(Function function) { function(threadIdx.x); }
template <class T, int N> __global__ void store(T *out) { *out = N; }
static __global__ void one(int *out) { *out = 1; }
namespace {
__global__ void two(int *out) { *out = 2; }
} // namespace

// This runs before main, and so before anything else has used the device.
static const int early = [] {
  int *out = zeros<int>();
  store<int, 17><<<1, 1>>>(out);
  return value_at(out);
}();

static void kernels_are_functions(bool first) {
  int *out = zeros<int>(4);
  void (*pick)(int *) = first ? one : two;
  pick<<<1, 1>>>(out);
  EXPECT(value_at(out) == (first ? 1 : 2));
  void *args[] = {&out};
  OK(cudaLaunchKernel((const void *)store<int, 9>, dim3(1), dim3(1), args, 0, nullptr));
  EXPECT(value_at(out) == 9);
  int step = 3;
  apply<<<1, 4>>>([=] __device__(int i) { out[i] = step * i; });
  apply<<<1, 4>>>([=] __host__ __device__(int i) { out[i] += 1; });
  EXPECT((values_at(out, 4) == std::vector<int>{1, 4, 7, 10}));
}

struct __align__(16) Point {
  float x, y, z;
};
struct Empty {};
__global__ void take(char tag, Empty, Point point, double scale, bool flag, double *out) {
  *out = tag + point.z * scale + flag + sizeof point;
}

__constant__ int pair[2] = {1, 2};
static __device__ int *pointer;
__device__ int counter = 40;
__managed__ int both[2] = {5, 6};
template <class T> __device__ T per_type;
__global__ void use_symbols() {
  *pointer = pair[0] * 10 + pair[1];
  counter += 2;
  both[1] += both[0];
  per_type<short> = 3;
}

static cudaError_t upload(const void *symbol, const void *from, size_t size) {
  return cudaMemcpyToSymbol(symbol, from, size);
}

static void symbols_work() {
  int *out = zeros<int>(), four = 4, got = 0;
  short small = 0;
  OK(upload(pair, &four, sizeof four));
  OK(cudaMemcpyToSymbol(pointer, &out, sizeof out));
  both[0] += 10;
  use_symbols<<<1, 1>>>();
  EXPECT(value_at(out) == 42);
  OK(cudaMemcpyFromSymbol(&got, counter, sizeof got));
  OK(cudaMemcpyFromSymbol(&small, per_type<short>, sizeof small));
  EXPECT(got == 42 && small == 3 && both[1] == 21);
  size_t size;
  OK(cudaGetSymbolSize(&size, both));
  EXPECT(size == 8);
  FAILS(cudaMemcpyToSymbol(pair, &four, 4, 6), cudaErrorInvalidValue);
  FAILS(upload(&four, &four, 4), cudaErrorInvalidSymbol);
}

// The system's library on the host is the reference for the device.
template <class T> __host__ __device__ void compute(T x, double *out) {
  int exponent;
  T whole;
  const double results[] = {std::sin(x),
                            exp(x),
                            std::pow(x, 2),
                            pow(x, x),
                            std::sqrt(x),
                            std::erf(x),
                            std::hypot(x, x),
                            std::frexp(x, &exponent),
                            std::modf(x, &whole),
                            std::ldexp(x, 3),
                            (double)std::lround(x * 5),
                            (double)std::lrint(x * 5),
                            std::round(x),
                            std::fmod(x * 7, x + 1),
                            std::remainder(x * 7, x + 1),
                            j0(x),
                            std::abs(-x),
                            fmaxf(x, 3),
                            std::floor(-x),
                            std::nearbyint(x),
                            rsqrt(x),
                            normcdf(x),
                            sinpi(x),
                            max(x, (T)1),
                            (double)min(-3, 4),
                            (double)std::isnan(x),
                            std::log1p(x),
                            std::atan2(x, -x)};
  for (double each : results) *out++ = each;
  *out = exponent + whole;
}
template <class T> __global__ void compute_on_device(T x, double *out) { compute(x, out); }

template <class T> static void math_agrees(double tolerance) {
  double *out = zeros<double>(29), expected[29];
  compute<T>(2.5, expected);
  compute_on_device<T><<<1, 1>>>(2.5, out);
  std::vector<double> got = values_at(out, 29);
  for (int i = 0; i < 29; i++)
    EXPECT(std::abs(got[i] - expected[i]) <= tolerance * std::max(1.0, std::abs(expected[i])));
  EXPECT(std::abs(expected[20] - 1 / std::sqrt(2.5)) < tolerance && expected[22] == 1);
  EXPECT(std::abs(expected[21] - std::erfc(-2.5 / std::sqrt(2.0)) / 2) < tolerance);
}

__global__ void sum_halves(const __half *values, __nv_bfloat16 scale, float *out) {
  namespace cg = cooperative_groups;
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  float sum = values[threadIdx.x];
  for (int distance = 16; distance; distance /= 2) sum += warp.shfl_down(sum, distance);
  std::array<float, 2> both = {sum, 1000.0f};
  assert(both.size() == 2 && isnan(nan(out ? "" : "1")) && scalblnf(both[1], 1L << 40) > 1e30f);
  if (!threadIdx.x) *out = std::min(both[0], both[1]) * (float)scale;
}

static void __attribute__((noinline)) check_squares(const int *squares, int count) {
  for (int i = 0; i < count; i++) EXPECT(squares[i] == i * i);
}

static void overflows_wrap_on_the_host() {
  std::vector<int> squares(100000);
  for (unsigned i = 0; i < squares.size(); i++) squares[i] = (int)(i * i);
  check_squares(squares.data(), 100000);
}

static void small_floats_work() {
  std::vector<__half> values;
  for (int i = 0; i < 32; i++) values.push_back(i % 2 ? __half(i) : __float2half(i + 0.5f));
  EXPECT((int)values[3] == 3 && __half2float(values[2] + values[3]) == 5.5f);
  EXPECT((float)(values[3] / values[2]) == 1.2001953125f && (float)__nv_fp8_e4m3(1000.0f) == 448);
  EXPECT((float)__float2half_rz(2051) == 2050 && (float)__float2half_ru(2048.5f) == 2050);
  EXPECT((float)__float2half_rd(-2048.5f) == -2050 && (float)__float2half_rd(1e6f) == 65504);
  EXPECT(__half_as_ushort(__float2half_ru(1e-20f)) == 1 && (float)__float2half_ru(-3) == -3);
  __half *in = zeros<__half>(32);
  float *out = zeros<float>();
  OK(cudaMemcpy(in, values.data(), 64, cudaMemcpyHostToDevice));
  sum_halves<<<1, 32>>>(in, __float2bfloat16(0.5f), out);
  EXPECT(value_at(out) == 252);
}

struct Failure : std::runtime_error {
  using std::runtime_error::runtime_error;
  const char *what() const noexcept override { return "own"; }
};

static void the_host_has_all_of_cxx() {
  std::ostringstream text;
  thread_local int calls;
  try {
    std::thread([&] { text << std::norm(std::complex<double>(3, 4)) << ++calls; }).join();
    std::map<int, int>{}.at(++calls);
  } catch (const std::out_of_range &) {
    text << ' ' << calls;
  }
  try {
    throw Failure("base");
  } catch (const std::exception &error) {
    text << ' ' << error.what();
  }
  EXPECT(!std::ifstream("/no such file") && ROOT_BY_INTRINSIC(9) == 3);
  EXPECT(text.str() == "251 1 own");
}

int main(int argc, char **) {
  EXPECT(early == 17);
  kernels_are_functions(argc > 0);
  kernels_are_functions(argc < 0);
  double *out = zeros<double>();
  take<<<1, 1>>>(3, {}, {0, 0, 2}, 10, true, out);
  EXPECT(value_at(out) == 40);
  symbols_work();
  math_agrees<float>(1e-6);
  math_agrees<double>(1e-14);
  overflows_wrap_on_the_host();
  small_floats_work();
  the_host_has_all_of_cxx();
  std::puts("passed");
}
