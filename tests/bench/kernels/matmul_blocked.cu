// 256 threads compute a tile of 128 x 128. Each thread keeps 8 x 8 of it in registers.
constexpr int tile = 128, depth = 8, each = 8;

__global__ void __launch_bounds__(256)
    matmul_blocked(const float *__restrict__ a, const float *__restrict__ b, float *c, int n) {
  __shared__ __align__(16) float left[depth][tile], right[depth][tile];
  const int row = threadIdx.x / 16 * each, column = threadIdx.x % 16 * each;
  const int a_row = threadIdx.x / 2, a_column = threadIdx.x % 2 * 4;
  const int b_row = threadIdx.x / 32, b_column = threadIdx.x % 32 * 4;
  a += blockIdx.y * tile * n;
  b += blockIdx.x * tile;
  float sums[each][each] = {};
  for (int base = 0; base < n; base += depth) {
    float4 four = *reinterpret_cast<const float4 *>(&a[a_row * n + base + a_column]);
    left[a_column][a_row] = four.x;
    left[a_column + 1][a_row] = four.y;
    left[a_column + 2][a_row] = four.z;
    left[a_column + 3][a_row] = four.w;
    *reinterpret_cast<float4 *>(&right[b_row][b_column]) =
        *reinterpret_cast<const float4 *>(&b[(base + b_row) * n + b_column]);
    __syncthreads();
    for (int k = 0; k < depth; k++) {
      float x[each], y[each];
      for (int i = 0; i < each; i++) x[i] = left[k][row + i];
      for (int j = 0; j < each; j++) y[j] = right[k][column + j];
      for (int i = 0; i < each; i++)
        for (int j = 0; j < each; j++) sums[i][j] += x[i] * y[j];
    }
    __syncthreads();
  }
  c += (blockIdx.y * tile + row) * n + blockIdx.x * tile + column;
  for (int i = 0; i < each; i++)
    for (int j = 0; j < each; j++) c[i * n + j] = sums[i][j];
}
