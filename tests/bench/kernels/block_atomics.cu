// Each block fills a weighted histogram and folds it into its own row of the result, so no atomic
// needs a scope beyond the block.
__global__ void block_atomics(const int *bins, const float *weights, float *sums, int *largest,
                              int n) {
  __shared__ float totals[512];
  __shared__ int counts[512];
  for (int i = threadIdx.x; i < 512; i += blockDim.x) {
    totals[i] = 0;
    counts[i] = 0;
  }
  __syncthreads();
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    int bin = bins[blockIdx.x * n + i];
    atomicAdd_block(&totals[bin], weights[blockIdx.x * n + i]);
    atomicAdd_block(&counts[bin], 1);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < 512; i += blockDim.x) {
    atomicAdd_block(&sums[blockIdx.x * 64 + i % 64], totals[i]);
    atomicMax_block(&largest[blockIdx.x], counts[i]);
  }
}
