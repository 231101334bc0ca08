template <class T> __device__ T warp_sum(T value) {
  for (int offset = warpSize / 2; offset; offset /= 2)
    value += __shfl_down_sync(~0u, value, offset);
  return value;
}

// One sum for each block.
template <class T, int THREADS> __global__ void reduce(const T *in, T *sums, int n) {
  __shared__ T partial[THREADS / 32];
  T value = 0;
  for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) value += in[i];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  value = warp_sum(threadIdx.x < THREADS / 32 ? partial[threadIdx.x] : T(0));
  if (threadIdx.x == 0) sums[blockIdx.x] = value;
}
