// Prints what textures, surfaces and CUB's collectives give. A translation must print the same as
// the program from cudajit cc, which has the device's own sampler and the real CUB.
#include "common.h"

#include <cub/cub.cuh>

enum { THREADS = 96, WIDTH = 5, HEIGHT = 4, DEPTH = 2 };

__global__ void sample(cudaTextureObject_t flat, cudaTextureObject_t deep, float scale,
                       float *out) {
  float x = (threadIdx.x * 0.1875f - 6) * scale, y = (threadIdx.x % 13 * 0.75f - 3) * scale;
  float2 both = tex2D<float2>(flat, x, y);
  out[threadIdx.x] = both.x - 2 * both.y + tex3D<float>(deep, y, x, x - y);
}

__global__ void fetch(cudaTextureObject_t line, cudaSurfaceObject_t surface, float *out) {
  int t = threadIdx.x;
  short4 four = tex1Dfetch<short4>(line, t - 2);
  if (t < WIDTH + 2) surf2Dwrite(make_uchar2(t, 200), surface, 2 * t, 1, cudaBoundaryModeZero);
  out[t] = four.x + four.w + surf2Dread<uchar2>(surface, 2 * t, 9, cudaBoundaryModeClamp).y;
}

__global__ void combine(float *out) {
  typedef cub::KeyValuePair<int, float> Pair;
  __shared__ cub::BlockReduce<int, THREADS>::TempStorage sums;
  __shared__ cub::BlockReduce<Pair, THREADS>::TempStorage pairs;
  __shared__ cub::BlockScan<int, THREADS>::TempStorage scans;
  __shared__ cub::WarpReduce<int>::TempStorage warps[THREADS / 32];
  int t = threadIdx.x, own[2] = {t * 37 % 23, t}, before, total;
  int sum = cub::BlockReduce<int, THREADS>(sums).Sum(own);
  Pair best = cub::BlockReduce<Pair, THREADS>(pairs).Reduce(Pair(t, own[0]), cub::ArgMax(), 70);
  cub::BlockScan<int, THREADS>(scans).ExclusiveSum(own[0], before, total);
  int in_warp = cub::WarpReduce<int>(warps[t / 32]).Sum(own[0]);
  out[t] = t ? before + total + (t % 32 ? 0 : in_warp) : 100 * sum + best.key;
}

static float *out;
static void show(const char *what) {
  float got[THREADS];
  CHECK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDefault));
  for (int t = 0; t < THREADS; t++) std::printf("%s %d %f\n", what, t, got[t]);
}

static cudaResourceDesc array_of(cudaChannelFormatDesc format, void *values, size_t bytes,
                                 size_t depth) {
  cudaResourceDesc resource = {};
  cudaMemcpy3DParms copy = {};
  CHECK(cudaMalloc3DArray(&copy.dstArray, &format, make_cudaExtent(WIDTH, HEIGHT, depth),
                          cudaArraySurfaceLoadStore));
  copy.srcPtr = make_cudaPitchedPtr(values, WIDTH * bytes, WIDTH, HEIGHT);
  copy.extent = make_cudaExtent(WIDTH, HEIGHT, depth ? depth : 1);
  copy.kind = cudaMemcpyHostToDevice;
  CHECK(cudaMemcpy3D(&copy));
  resource.res.array.array = copy.dstArray;
  return resource;
}

int main() {
  unsigned char bytes[2 * WIDTH * HEIGHT];
  float reals[DEPTH * WIDTH * HEIGHT];
  for (int i = 0; i < 2 * WIDTH * HEIGHT; i++) bytes[i] = i * 67, reals[i] = i * 7 % 11;
  CHECK(cudaMalloc(&out, THREADS * sizeof *out));
  cudaResourceDesc flat = array_of(cudaCreateChannelDesc<uchar2>(), bytes, 2, 0);
  cudaResourceDesc deep = array_of(cudaCreateChannelDesc<float>(), reals, 4, DEPTH);
  for (int mode = 0; mode < 16; mode++) {
    cudaTextureDesc how = {};
    for (cudaTextureAddressMode &axis : how.addressMode) axis = (cudaTextureAddressMode)(mode & 3);
    how.filterMode = mode & 4 ? cudaFilterModeLinear : cudaFilterModePoint;
    how.normalizedCoords = mode >> 3;
    cudaTextureObject_t first, second;
    CHECK(cudaCreateTextureObject(&second, &deep, &how, nullptr));
    how.readMode = cudaReadModeNormalizedFloat;
    CHECK(cudaCreateTextureObject(&first, &flat, &how, nullptr));
    sample<<<1, THREADS>>>(first, second, mode & 8 ? 0.25f : 1, out);
    show("sample");
    CHECK(cudaDestroyTextureObject(first));
    CHECK(cudaDestroyTextureObject(second));
  }

  cudaResourceDesc linear = {};
  linear.resType = cudaResourceTypeLinear;
  linear.res.linear.desc = cudaCreateChannelDesc<short4>();
  linear.res.linear.sizeInBytes = sizeof bytes;
  CHECK(cudaMalloc(&linear.res.linear.devPtr, sizeof bytes));
  CHECK(cudaMemcpy(linear.res.linear.devPtr, bytes, sizeof bytes, cudaMemcpyDefault));
  cudaTextureDesc plain = {};
  cudaTextureObject_t line;
  cudaSurfaceObject_t surface;
  CHECK(cudaCreateTextureObject(&line, &linear, &plain, nullptr));
  CHECK(cudaCreateSurfaceObject(&surface, &flat));
  fetch<<<1, THREADS>>>(line, surface, out);
  show("fetch");
  CHECK(cudaMemcpy2DFromArray(bytes, 6, flat.res.array.array, 4, 1, 6, 2, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 12; i++) std::printf("array %d %d\n", i, bytes[i]);
  CHECK(cudaDestroySurfaceObject(surface));
  CHECK(cudaFreeArray(flat.res.array.array));

  combine<<<1, THREADS>>>(out);
  show("combine");
}
