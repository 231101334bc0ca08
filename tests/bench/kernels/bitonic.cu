// 512 threads sort 1024 keys.
__global__ void bitonic(const unsigned *in, unsigned *out) {
  __shared__ unsigned keys[1024];
  unsigned t = threadIdx.x, base = blockIdx.x * 1024;
  keys[t] = in[base + t], keys[t + 512] = in[base + t + 512];
  for (unsigned size = 2; size <= 1024; size *= 2)
    for (unsigned stride = size / 2; stride; stride /= 2) {
      __syncthreads();
      unsigned i = 2 * t - (t & (stride - 1));
      unsigned low = keys[i], high = keys[i + stride];
      if ((low > high) == ((i & size) == 0)) keys[i] = high, keys[i + stride] = low;
    }
  __syncthreads();
  out[base + t] = keys[t], out[base + t + 512] = keys[t + 512];
}
