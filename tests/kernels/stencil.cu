__constant__ float weights[3][3];
static __device__ unsigned cells_done;

// Coordinates are clamped to the edges.
__global__ void stencil(const float *in, float *out, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  float sum = 0;
  for (int j = 0; j < 3; j++)
    for (int i = 0; i < 3; i++)
      sum += weights[j][i] *
             in[min(max(y + j - 1, 0), height - 1) * width + min(max(x + i - 1, 0), width - 1)];
  out[y * width + x] = sum;
  atomicAdd(&cells_done, 1);
}
