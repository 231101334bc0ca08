constexpr int radius = 3, side = 32 + 2 * radius;
__constant__ float weights[2 * radius + 1][2 * radius + 1];

// Blocks of 32 x 8 threads filter tiles of 32 x 32. Coordinates are clamped to the edges.
__global__ void convolve(const float *in, float *out, int n) {
  __shared__ float tile[side][side];
  int left = blockIdx.x * 32, top = blockIdx.y * 32;
  for (int i = threadIdx.y * 32 + threadIdx.x; i < side * side; i += 256) {
    int y = i / side, x = i % side;
    tile[y][x] =
        in[min(max(top + y - radius, 0), n - 1) * n + min(max(left + x - radius, 0), n - 1)];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) {
    float sum = 0;
    for (int j = 0; j <= 2 * radius; j++)
      for (int i = 0; i <= 2 * radius; i++) sum += weights[j][i] * tile[y + j][threadIdx.x + i];
    out[(top + y) * n + left + threadIdx.x] = sum;
  }
}
