// Every kind of run-time call, and of launch, that a translated program can make.
#include "common.h"

#include <iostream>

using namespace std;

#define EXPECT(condition) (wrong += !(condition) && printf("line %d\n", __LINE__))
#define LAUNCH(kernel, ...) kernel<<<1, 4>>>(__VA_ARGS__)

namespace totals {
__device__ int calls = 40;
}
__constant__ float offsets[4] = {1, 2, 3, 4};

struct Pair {
  int first;
  bool negate;
  __host__ __device__ int value() const { return negate ? -first : first; }
  __device__ int in_thread() const { return value() + threadIdx.x; }
};

__global__ void count(void);
__global__ void count() { atomicAdd(&totals::calls, 1); }

static __global__ void spread(int *out, Pair pair, bool twice, int) {
  out[threadIdx.x] = pair.in_thread() * (twice ? 2 : 1);
}

template <class T, int scale> __global__ void reverse(T *data) {
  extern __shared__ __align__(8) char bytes[];
  T *cells = reinterpret_cast<T *>(bytes);
  cells[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = scale * cells[blockDim.x - 1 - threadIdx.x] + (T)offsets[threadIdx.x];
}
template __global__ void reverse<short, 1>(short *);

template <class T> T reversed_first(cudaStream_t stream) {
  T *pinned, *data;
  CHECK(cudaMallocHost(&pinned, 4 * sizeof(T)));
  CHECK(cudaMalloc(&data, 8 * sizeof(T)));
  for (int i = 0; i < 4; i++) pinned[i] = i;
  CHECK(cudaMemcpyAsync(data + 3, pinned, 4 * sizeof(T), cudaMemcpyHostToDevice, stream));
  reverse<T, -2><<<1, 4, 4 * sizeof(T), stream>>>(data + 3);
  CHECK(cudaMemcpyAsync(pinned, data + 3, sizeof(T), cudaMemcpyDefault, stream));
  CHECK(cudaStreamSynchronize(stream));
  T first = *pinned;
  CHECK(cudaFreeHost(pinned));
  CHECK(cudaFree(data));
  return first;
}

int main() {
  int wrong = 0, number = 0;
  cudaDeviceProp properties;
  CHECK(cudaGetDeviceCount(&number));
  CHECK(cudaGetDeviceProperties(&properties, 0));
  EXPECT(number == 1 && *properties.name && properties.maxThreadsPerBlock >= 256);

  cudaStream_t stream;
  cudaEvent_t start, end;
  float time = -1, half = 100;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaEventCreate(&start));
  CHECK(cudaEventCreate(&end));
  CHECK(cudaEventRecord(start, stream));
  EXPECT(reversed_first<int>(stream) == -5);
  CHECK(cudaMemcpyToSymbol(offsets, &half, sizeof half));
  EXPECT(reversed_first<double>(stream) == 94);
  CHECK(cudaEventRecord(end, stream));
  CHECK(cudaEventSynchronize(end));
  CHECK(cudaEventQuery(end));
  CHECK(cudaEventElapsedTime(&time, start, end));
  EXPECT(time > 0);

  count<<<dim3(2, 3), 1>>>();
  CHECK(cudaMemcpyFromSymbol(&number, totals::calls, sizeof number));
  EXPECT(number == 46);

  int *rows, got[2][4];
  size_t pitch;
  CHECK(cudaMallocPitch(&rows, &pitch, sizeof got[0], 2));
  CHECK(cudaMemset(rows, 1, 2 * pitch));
  LAUNCH(spread, rows, (Pair{7, true}), true, 0);
  CHECK(cudaMemcpy2D(got, sizeof got[0], rows, pitch, sizeof got[0], 2, cudaMemcpyDeviceToHost));
  EXPECT(got[0][3] == -8 && got[1][3] == 0x01010101);

  count<<<1, 5000>>>();
  EXPECT(cudaPeekAtLastError() == cudaErrorInvalidConfiguration);
  EXPECT(cudaGetLastError() != cudaSuccess && cudaGetLastError() == cudaSuccess);
  EXPECT(cudaMemcpyToSymbol(offsets, got, sizeof got) == cudaErrorInvalidValue);
  EXPECT(cudaSetDevice(99) == cudaErrorInvalidDevice);
  cout << wrong << " wrong" << endl;
  return wrong;
}
