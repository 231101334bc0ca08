// Multiplies a by the transpose of b. Eight warps compute a tile, in 4 rows of 2 warps.
#include <cuda_bf16.h>
#include <mma.h>
using namespace nvcuda;

template <class Fragment, class T>
__device__ void load(Fragment &fragment, const T *from, int pitch) {
  wmma::load_matrix_sync(fragment, from, pitch);
  if constexpr (sizeof(T) == sizeof(float))
    for (int i = 0; i < Fragment::num_elements; i++)
      fragment.x[i] = wmma::__float_to_tf32(fragment.x[i]);
}

// An instruction multiplies side x depth by depth x side. In memory, an Operand is a T.
template <class T, class Operand, class Sum, int side, int depth>
__global__ void __launch_bounds__(256) multiply(const T *a, const T *b, Sum *c, int n) {
  constexpr int tile = 8 * side, chunk = 128 / sizeof(T), steps = chunk / depth;
  __shared__ __align__(32) T left[steps][tile][depth], right[steps][tile][depth];
  const int warp = threadIdx.x / 32, row = warp / 2 * 2 * side, column = warp % 2 * 4 * side;
  wmma::fragment<wmma::accumulator, side, side, depth, Sum> sums[2][4];
#pragma unroll
  for (int i = 0; i < 2; i++)
#pragma unroll
    for (int j = 0; j < 4; j++) wmma::fill_fragment(sums[i][j], Sum(0));
  a += blockIdx.y * tile * n;
  b += blockIdx.x * tile * n;
  for (int base = 0; base < n; base += chunk) {
    for (int i = threadIdx.x; i < tile * 8; i += 256) {
      int y = i / 8, x = i % 8 * (chunk / 8);
      *(int4 *)&left[x / depth][y][x % depth] = *(const int4 *)&a[y * n + base + x];
      *(int4 *)&right[x / depth][y][x % depth] = *(const int4 *)&b[y * n + base + x];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < steps; k++) {
      wmma::fragment<wmma::matrix_a, side, side, depth, Operand, wmma::row_major> x[2];
      wmma::fragment<wmma::matrix_b, side, side, depth, Operand, wmma::col_major> y;
      load(x[0], left[k][row], depth);
      load(x[1], left[k][row + side], depth);
#pragma unroll
      for (int j = 0; j < 4; j++) {
        load(y, right[k][column + side * j], depth);
        wmma::mma_sync(sums[0][j], x[0], y, sums[0][j]);
        wmma::mma_sync(sums[1][j], x[1], y, sums[1][j]);
      }
    }
    __syncthreads();
  }
  c += (blockIdx.y * tile + row) * n + blockIdx.x * tile + column;
#pragma unroll
  for (int i = 0; i < 2; i++)
#pragma unroll
    for (int j = 0; j < 4; j++)
      wmma::store_matrix_sync(c + side * (i * n + j), sums[i][j], n, wmma::mem_row_major);
}
