#include <cuda_fp16.h>

// One warp for each row.
__global__ void softmax(const half *in, half *out, int width) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
  in += row * width, out += row * width;
  float top = -1e30f, sum = 0;
  for (int i = lane; i < width; i += 32) top = fmaxf(top, __half2float(in[i]));
  for (int mask = 16; mask; mask /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, mask));
  for (int i = lane; i < width; i += 32) sum += expf(__half2float(in[i]) - top);
  for (int mask = 16; mask; mask /= 2) sum += __shfl_xor_sync(~0u, sum, mask);
  for (int i = lane; i < width; i += 32)
    out[i] = __float2half(expf(__half2float(in[i]) - top) / sum);
}
