// c = a b, for square matrices. Each thread computes TX by TY results from tiles of depth DEPTH.
__global__ void __launch_bounds__(BX *BY)
    matmul(float *__restrict__ c, const float *__restrict__ a, const float *__restrict__ b, int n) {
  __shared__ float left[DEPTH][BY * TY + 1], right[DEPTH][BX * TX];
  int rank = threadIdx.y * BX + threadIdx.x;
  int top = blockIdx.y * BY * TY, first = blockIdx.x * BX * TX;
  float sums[TY][TX] = {};
  for (int start = 0; start < n; start += DEPTH) {
    for (int i = rank; i < DEPTH * BY * TY; i += BX * BY)
      left[i % DEPTH][i / DEPTH] = a[(top + i / DEPTH) * n + start + i % DEPTH];
    for (int i = rank; i < DEPTH * BX * TX; i += BX * BY)
      right[i / (BX * TX)][i % (BX * TX)] = b[(start + i / (BX * TX)) * n + first + i % (BX * TX)];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < DEPTH; k++)
#pragma unroll
      for (int y = 0; y < TY; y++)
#pragma unroll
        for (int x = 0; x < TX; x++)
          sums[y][x] += left[k][y * BY + threadIdx.y] * right[k][x * BX + threadIdx.x];
    __syncthreads();
  }
#pragma unroll
  for (int y = 0; y < TY; y++)
#pragma unroll
    for (int x = 0; x < TX; x++)
      c[(top + y * BY + threadIdx.y) * n + first + x * BX + threadIdx.x] = sums[y][x];
}
