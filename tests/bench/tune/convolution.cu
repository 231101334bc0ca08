// A 9 by 9 convolution of an image with a border of 4. Each thread computes TX by TY pixels, from
// shared memory if STAGED is 1.
__global__ void convolution(float *__restrict__ out, const float *__restrict__ in,
                            const float *__restrict__ weights, int n) {
  constexpr int width = BX * TX + 8, height = BY * TY + 8;
  const float *corner = in + blockIdx.y * BY * TY * (n + 8) + blockIdx.x * BX * TX;
  __shared__ float tile[STAGED ? height : 1][width];
  if (STAGED) {
    for (int y = threadIdx.y; y < height; y += BY)
      for (int x = threadIdx.x; x < width; x += BX) tile[y][x] = corner[y * (n + 8) + x];
    __syncthreads();
  }
  float sums[TY][TX] = {};
#pragma unroll
  for (int dy = 0; dy < 9; dy++)
#pragma unroll
    for (int dx = 0; dx < 9; dx++)
#pragma unroll
      for (int j = 0; j < TY; j++)
#pragma unroll
        for (int i = 0; i < TX; i++) {
          int y = threadIdx.y * TY + j + dy, x = i * BX + threadIdx.x + dx;
          // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the block is BX by BY
          sums[j][i] += weights[9 * dy + dx] * (STAGED ? tile[y][x] : corner[y * (n + 8) + x]);
        }
#pragma unroll
  for (int j = 0; j < TY; j++)
#pragma unroll
    for (int i = 0; i < TX; i++)
      out[((blockIdx.y * BY + threadIdx.y) * TY + j) * n + (blockIdx.x * TX + i) * BX +
          threadIdx.x] = sums[j][i];
}
