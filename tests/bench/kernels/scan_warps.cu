__device__ int warp_scan(int value) {
  for (int offset = 1; offset < 32; offset *= 2) {
    int before = __shfl_up_sync(~0u, value, offset);
    if (threadIdx.x % 32 >= offset) value += before;
  }
  return value;
}

// The inclusive sums of each row, by a block of 256 threads.
__global__ void scan_warps(const int *in, int *out, int width) {
  __shared__ int totals[8];
  int carry = 0, warp = threadIdx.x / 32;
  for (int i = threadIdx.x; i < width; i += 256) {
    int value = warp_scan(in[blockIdx.x * width + i]);
    if (threadIdx.x % 32 == 31) totals[warp] = value;
    __syncthreads();
    for (int w = 0; w < 8; w++) {
      if (w == warp) value += carry;
      carry += totals[w];
    }
    out[blockIdx.x * width + i] = value;
    __syncthreads();
  }
}
