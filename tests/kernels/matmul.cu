// c (rows x columns) = a (rows x inner) b (inner x columns)
extern "C" __global__ void __launch_bounds__(TILE *TILE)
    matmul(const float *a, const float *b, float *c, int rows, int inner, int columns) {
  __shared__ float left[TILE][TILE], right[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
  float sum = 0;
  for (int base = 0; base < inner; base += TILE) {
    left[y][x] = row < rows && base + x < inner ? a[row * inner + base + x] : 0;
    right[y][x] = column < columns && base + y < inner ? b[(base + y) * columns + column] : 0;
    __syncthreads();
#pragma unroll
    for (int k = 0; k < TILE; k++) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  if (row < rows && column < columns) c[row * columns + column] = sum;
}
