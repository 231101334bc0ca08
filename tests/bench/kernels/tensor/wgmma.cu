// Multiplies a by the transpose of b. Two warp groups each compute 64 x 128 of a tile of 128 x 128.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

// A tile holds 64 values of each of 128 rows, in pieces of 8 values. It is not swizzled.
using Tile = uint4[8][128];

__device__ void fill(Tile &tile, const void *matrix, int first_row, int base, int n) {
  for (int i = threadIdx.x; i < 8 * 128; i += 256) {
    int row = i / 16 % 16 * 8 + i % 8, piece = i / 256 * 2 + i / 8 % 2;
    tile[piece][row] = ((const uint4 *)matrix)[((first_row + row) * n + base) / 8 + piece];
  }
}

// In units of 16 bytes: the address, the distance to the next piece, and that to the next 8 rows.
__device__ unsigned long long describe(const uint4 &first) {
  return (__cvta_generic_to_shared(&first) >> 4 & 0x3FFF) | 128ull << 16 | 8ull << 32;
}

#define FOUR(d, i) "+f"(d[i]), "+f"(d[i + 1]), "+f"(d[i + 2]), "+f"(d[i + 3])
#define SUMS(d)                                                                                    \
  FOUR(d, 0), FOUR(d, 4), FOUR(d, 8), FOUR(d, 12), FOUR(d, 16), FOUR(d, 20), FOUR(d, 24),          \
      FOUR(d, 28)
#define WGMMA(type)                                                                                \
  "wgmma.mma_async.sync.aligned.m64n64k16.f32." type "." type                                      \
  " {%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,"                                       \
  "%16,%17,%18,%19,%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31}, "

__device__ void add_product(float (&d)[32], unsigned long long a, unsigned long long b) {
  asm volatile(WGMMA("f16") "%32, %33, 1, 1, 1, 0, 0;" : SUMS(d) : "l"(a), "l"(b));
}

__device__ void add_product(float (&d)[32], const unsigned *a, unsigned long long b) {
  asm volatile(WGMMA("bf16") "{%32,%33,%34,%35}, %36, 1, 1, 1, 0;"
               : SUMS(d)
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "l"(b));
}

// Keeps the compiler from moving accesses to the sums across this point.
__device__ void pin(float (&sums)[2][32]) {
  asm volatile("" : SUMS(sums[0])::"memory");
  asm volatile("" : SUMS(sums[1])::"memory");
}

__device__ void publish_tiles() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
  __syncthreads();
}

__device__ void begin(float (&sums)[2][32]) {
  pin(sums);
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

__device__ void finish(float (&sums)[2][32]) {
  asm volatile("wgmma.commit_group.sync.aligned; wgmma.wait_group.sync.aligned 0;" ::: "memory");
  pin(sums);
  __syncthreads();
}

// A thread holds pairs of columns of this row and of the row 8 below, both of a and of the sums.
__device__ int own_row() { return blockIdx.y * 128 + threadIdx.x / 32 * 16 + threadIdx.x % 32 / 4; }

__device__ void store(const float (&sums)[2][32], float *c, int n) {
  c += own_row() * n + blockIdx.x * 128 + threadIdx.x % 4 * 2;
#pragma unroll
  for (int j = 0; j < 2; j++)
#pragma unroll
    for (int i = 0; i < 16; i++)
      *(float2 *)&c[i % 2 * 8 * n + j * 64 + i / 2 * 8] =
          make_float2(sums[j][2 * i], sums[j][2 * i + 1]);
}

#ifndef CONVERT
__global__ void __launch_bounds__(256) multiply(const half *a, const half *b, float *c, int n) {
  __shared__ __align__(128) Tile left, right;
  float sums[2][32] = {};
  for (int base = 0; base < n; base += 64) {
    fill(left, a, blockIdx.y * 128, base, n);
    fill(right, b, blockIdx.x * 128, base, n);
    publish_tiles();
    begin(sums);
#pragma unroll
    for (int piece = 0; piece < 8; piece += 2)
      for (int j = 0; j < 2; j++)
        add_product(sums[j], describe(left[piece][threadIdx.x / 128 * 64]),
                    describe(right[piece][j * 64]));
    finish(sums);
  }
  store(sums, c, n);
}
#else
// The left operand comes from registers, and is converted from float in the loop.
__global__ void __launch_bounds__(256)
    multiply(const float *a, const __nv_bfloat16 *b, float *c, int n) {
  __shared__ __align__(128) Tile right;
  float sums[2][32] = {};
  a += own_row() * n + threadIdx.x % 4 * 2;
  for (int base = 0; base < n; base += 64) {
    fill(right, b, blockIdx.x * 128, base, n);
    publish_tiles();
    __nv_bfloat162 left[16];
    for (int i = 0; i < 16; i++)
      left[i] = __float22bfloat162_rn(*(const float2 *)&a[i % 2 * 8 * n + base + i / 2 * 8]);
    begin(sums);
#pragma unroll
    for (int piece = 0; piece < 8; piece += 2)
      for (int j = 0; j < 2; j++)
        add_product(sums[j], (const unsigned *)&left[2 * piece], describe(right[piece][j * 64]));
    finish(sums);
  }
  store(sums, c, n);
}
#endif
