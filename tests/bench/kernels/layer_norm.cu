#include <cuda_fp16.h>

__device__ float block_sum(float value) {
  __shared__ float partial[32];
  for (int mask = 16; mask; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
  __syncthreads();
  partial[threadIdx.x / 32] = value;
  __syncthreads();
  value = threadIdx.x % 32 < blockDim.x / 32 ? partial[threadIdx.x % 32] : 0;
  for (int mask = 16; mask; mask /= 2) value += __shfl_xor_sync(~0u, value, mask);
  return value;
}

// One block for each row of `pairs` pairs.
__global__ void layer_norm(const half2 *in, const half2 *gain, const half2 *bias, half2 *out,
                           int pairs) {
  in += blockIdx.x * pairs, out += blockIdx.x * pairs;
  float sum = 0, squares = 0;
  for (int i = threadIdx.x; i < pairs; i += blockDim.x) {
    float2 x = __half22float2(in[i]);
    sum += x.x + x.y;
    squares += x.x * x.x + x.y * x.y;
  }
  float mean = block_sum(sum) / (2 * pairs);
  float scale = rsqrtf(block_sum(squares) / (2 * pairs) - mean * mean + 1e-5f);
  half2 shift = __float2half2_rn(mean), factor = __float2half2_rn(scale);
  for (int i = threadIdx.x; i < pairs; i += blockDim.x)
    out[i] = __hfma2((in[i] - shift) * factor, gain[i], bias[i]);
}
