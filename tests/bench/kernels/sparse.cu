struct Sparse {
  const int *starts, *columns;
  const float *values;
  int rows;
};

// y = matrix x, with LANES threads for each row.
template <int LANES> __global__ void sparse(Sparse matrix, const float *x, float *y) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / LANES, lane = threadIdx.x % LANES;
  if (row >= matrix.rows) return;
  float sum = 0;
  for (int i = matrix.starts[row] + lane; i < matrix.starts[row + 1]; i += LANES)
    sum += matrix.values[i] * x[matrix.columns[i]];
  for (int offset = LANES / 2; offset; offset /= 2)
    sum += __shfl_down_sync(~0u, sum, offset, LANES);
  if (lane == 0) y[row] = sum;
}
