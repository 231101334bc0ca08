// Multiplies the transpose of a by b. Every access casts an array of floats to float4, and no array
// declares its alignment.
__global__ void __launch_bounds__(256)
    matmul_casts(const float *a, const float *b, float *c, int n) {
  __shared__ float left[8][128], right[8][128];
  const int depth = threadIdx.x / 32, along = threadIdx.x % 32 * 4;
  const int row = threadIdx.x / 16 * 4, column = threadIdx.x % 16 * 4;
  float sums[8][8] = {}, x[8], y[8];
  for (int base = 0; base < n; base += 8) {
    int start = (base + depth) * n + along;
    *(float4 *)&left[depth][along] = *(const float4 *)&a[start + blockIdx.y * 128];
    *(float4 *)&right[depth][along] = *(const float4 *)&b[start + blockIdx.x * 128];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 8; k++) {
      *(float4 *)&x[0] = *(float4 *)&left[k][row];
      *(float4 *)&x[4] = *(float4 *)&left[k][64 + row];
      *(float4 *)&y[0] = *(float4 *)&right[k][column];
      *(float4 *)&y[4] = *(float4 *)&right[k][64 + column];
      for (int i = 0; i < 8; i++)
        for (int j = 0; j < 8; j++) sums[i][j] += x[i] * y[j];
    }
    __syncthreads();
  }
  c += (blockIdx.y * 128 + row) * n + blockIdx.x * 128 + column;
  for (int i = 0; i < 8; i++)
    for (int j = 0; j < 8; j += 4)
      *(float4 *)&c[(i / 4 * 64 + i % 4) * n + j * 16] = *(float4 *)&sums[i][j];
}
