// Four warps compute a tile of 64 x 64 on the tensor cores. Each warp computes 32 x 32 of it.
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda;

__global__ void matmul_tensor(const half *a, const half *b, float *c, int n) {
  constexpr int pitch = 72;
  __shared__ __align__(32) half left[64][pitch], right[64][pitch];
  int warp = threadIdx.x / 32, row = warp / 2 * 32, column = warp % 2 * 32;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums[2][2];
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++) wmma::fill_fragment(sums[i][j], 0.0f);
  for (int base = 0; base < n; base += 64) {
    for (int i = threadIdx.x; i < 64 * 8; i += 128) {
      int y = i / 8, x = i % 8 * 8;
      *(int4 *)&left[y][x] = *(const int4 *)&a[(blockIdx.y * 64 + y) * n + base + x];
      *(int4 *)&right[y][x] = *(const int4 *)&b[(base + y) * n + blockIdx.x * 64 + x];
    }
    __syncthreads();
    for (int k = 0; k < 64; k += 16) {
      wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> x[2];
      wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> y[2];
      for (int i = 0; i < 2; i++) {
        wmma::load_matrix_sync(x[i], &left[row + 16 * i][k], pitch);
        wmma::load_matrix_sync(y[i], &right[k][column + 16 * i], pitch);
      }
      for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++) wmma::mma_sync(sums[i][j], x[i], y[j], sums[i][j]);
    }
    __syncthreads();
  }
  c += (blockIdx.y * 64 + row) * n + blockIdx.x * 64 + column;
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 2; j++)
      wmma::store_matrix_sync(c + 16 * (i * n + j), sums[i][j], n, wmma::mem_row_major);
}
