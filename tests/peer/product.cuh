// One warp computes a matrix product of small integers, and each thread returns a checksum of it.
using namespace nvcuda;
__shared__ __align__(32) char memory[3][2048];

template <int M, int N, int K, class Kind, class Stored, class Sum, class LayoutA, class LayoutB>
__device__ double product(const unsigned long long *in) {

  Stored *a = (Stored *)memory[0], *b = (Stored *)memory[1];
  Sum *c = (Sum *)memory[2];
  constexpr bool packed = K > 16;
  __syncthreads();
  for (int i = threadIdx.x; i < 2048 / sizeof(Stored); i += blockDim.x) {
    a[i] = packed ? Stored(int(in[9000 + i])) : Stored(int(in[9000 + i] % 5));
    b[i] = packed ? Stored(int(in[7000 + i])) : Stored(int(in[7000 + i] % 4));
  }
  __syncthreads();
  if (threadIdx.x < 32) {
    wmma::fragment<wmma::matrix_a, M, N, K, Kind, LayoutA> left;
    wmma::fragment<wmma::matrix_b, M, N, K, Kind, LayoutB> right;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sum;
    constexpr int stride = packed ? K : sizeof(Stored) > 2 ? 16 : 32;
    wmma::load_matrix_sync(left, a, stride);
    wmma::load_matrix_sync(right, b, stride);
    wmma::fill_fragment(sum, Sum(3));
    wmma::store_matrix_sync(c, sum, N, wmma::mem_row_major);
    wmma::load_matrix_sync(sum, c, M, wmma::mem_col_major);
    if constexpr (K == 128)
      wmma::bmma_sync(sum, left, right, sum, wmma::experimental::bmmaBitOpAND);
    else wmma::mma_sync(sum, left, right, sum);
    for (int i = 0; i < sum.num_elements; i++) sum.x[i] += Sum(left.num_elements);
    wmma::store_matrix_sync(c, sum, M, wmma::mem_col_major);
  }
  __syncthreads();
  return double(c[threadIdx.x % (M * N)]) + 1000 * double(c[M * N - 1 - threadIdx.x % (M * N)]);
}
