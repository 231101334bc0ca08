// Attention with a running softmax, for heads of 64 values. Each of four warps has 16 queries. The
// values come transposed.
#include <cuda_fp16.h>

// The lane 4 * g + t holds, in pairs that start at 2 * t: of a, the rows g and g + 8, and then the
// same 8 further along; of b, the column g, and the same 8 further down; of d, the rows g and g
// + 8.
__device__ void mma(float (&d)[4], const unsigned (&a)[4], const half *b) {
  asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, "
               "{%8,%9}, {%0,%1,%2,%3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(*(const unsigned *)b),
                 "r"(*(const unsigned *)(b + 8)));
}

__global__ void __launch_bounds__(128)
    attention(const half *q, const half *k, const half *v, float *out, int n) {
  __shared__ __align__(16) half keys[64][72], values[64][72];
  const int g = threadIdx.x % 32 / 4, pair = threadIdx.x % 4 * 2, head = blockIdx.y * n * 64;
  const int start = head + (blockIdx.x * 64 + threadIdx.x / 32 * 16 + g) * 64 + pair;
  unsigned queries[4][4];
  for (int s = 0; s < 4; s++)
    for (int i = 0; i < 4; i++)
      queries[s][i] = *(const unsigned *)&q[start + i % 2 * 8 * 64 + s * 16 + i / 2 * 8];
  float sums[8][4] = {}, largest[2] = {-1e30f, -1e30f}, total[2] = {};
  for (int base = 0; base < n; base += 64) {
    for (int i = threadIdx.x; i < 64 * 8; i += 128) {
      int y = i / 8, x = i % 8 * 8;
      *(int4 *)&keys[y][x] = *(const int4 *)&k[head + (base + y) * 64 + x];
      *(int4 *)&values[y][x] = *(const int4 *)&v[head + y * n + base + x];
    }
    __syncthreads();
    float scores[8][4] = {};
#pragma unroll
    for (int j = 0; j < 8; j++)
      for (int s = 0; s < 4; s++) mma(scores[j], queries[s], &keys[j * 8 + g][s * 16 + pair]);
    unsigned weights[4][4];
#pragma unroll
    for (int r = 0; r < 2; r++) {
      float top = largest[r];
      for (int j = 0; j < 8; j++) top = fmaxf(top, fmaxf(scores[j][2 * r], scores[j][2 * r + 1]));
      for (int by = 1; by < 4; by *= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, by));
      float scale = __expf((largest[r] - top) / 8);
      largest[r] = top;
      total[r] *= scale;
#pragma unroll
      for (int j = 0; j < 8; j++) {
        float x = __expf((scores[j][2 * r] - top) / 8),
              y = __expf((scores[j][2 * r + 1] - top) / 8);
        total[r] += x + y;
        *(half2 *)&weights[j / 2][j % 2 * 2 + r] = __floats2half2_rn(x, y);
        sums[j][2 * r] *= scale;
        sums[j][2 * r + 1] *= scale;
      }
    }
#pragma unroll
    for (int j = 0; j < 8; j++)
      for (int s = 0; s < 4; s++) mma(sums[j], weights[s], &values[j * 8 + g][s * 16 + pair]);
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < 2; r++) {
    for (int by = 1; by < 4; by *= 2) total[r] += __shfl_xor_sync(~0u, total[r], by);
    for (int j = 0; j < 8; j++)
      *(float2 *)&out[start + r * 8 * 64 + j * 8] =
          make_float2(sums[j][2 * r] / total[r], sums[j][2 * r + 1] / total[r]);
  }
}
