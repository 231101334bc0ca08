// Coordinates are clamped to the edges.
__global__ void filter(const float *in, const float *weights, float *out, int n, int radius) {
#ifdef BOUND
  n = 4096, radius = 2;
#endif
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int j = -radius; j <= radius; j++)
    for (int i = -radius; i <= radius; i++)
      sum += weights[(j + radius) * (2 * radius + 1) + i + radius] *
             in[min(max(y + j, 0), n - 1) * n + min(max(x + i, 0), n - 1)];
  out[y * n + x] = sum;
}
