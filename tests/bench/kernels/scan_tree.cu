// Blelloch's exclusive scan of 2 * blockDim.x elements.
__global__ void scan_tree(const int *in, int *out) {
  extern __shared__ int cells[];
  int n = 2 * blockDim.x, t = threadIdx.x, stride = 1;
  in += blockIdx.x * n, out += blockIdx.x * n;
  cells[t] = in[t], cells[t + n / 2] = in[t + n / 2];
  for (int active = n / 2; active > 0; active /= 2, stride *= 2) {
    __syncthreads();
    if (t < active) cells[stride * (2 * t + 2) - 1] += cells[stride * (2 * t + 1) - 1];
  }
  if (t == 0) cells[n - 1] = 0;
  for (int active = 1; active < n; active *= 2) {
    stride /= 2;
    __syncthreads();
    if (t < active) {
      // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): stride is at least 1 here
      int left = stride * (2 * t + 1) - 1, right = left + stride, kept = cells[left];
      cells[left] = cells[right];
      cells[right] += kept;
    }
  }
  __syncthreads();
  out[t] = cells[t], out[t + n / 2] = cells[t + n / 2];
}
