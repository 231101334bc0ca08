// Kernels in which only some of a block's threads reach a barrier or a shuffle. Each runs as two
// blocks of 64 threads, and `in` has n numbers. A thread past n would fault if it ran the code that
// it skips.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

extern "C" __global__ void swap_pairs(int *out, const int *in, int n) {
  __shared__ int cells[64];
  int i = blockIdx.x * 64 + threadIdx.x;
  if (i >= n) return;
  const int *own = i < n ? in + i : nullptr;
  const int2 both = make_int2(*own, 1000 / (n - i));
  cells[threadIdx.x] = both.x;
  __syncthreads();
  out[i] = cells[threadIdx.x ^ 1] + both.y;
}

// More threads leave in each round, and each leaves its mark.
extern "C" __global__ void leave_in_rounds(int *out, const int *in, int n) {
  __shared__ int cells[64];
  const int t = threadIdx.x, i = blockIdx.x * 64 + t;
  if (i >= n) {
    out[i] = -2;
    return;
  }
  int sum = in[i], rounds = n / 25;
#pragma unroll 2
  for (int round = 0; round < rounds; round++) {
    cells[t] = sum;
    cg::this_thread_block().sync();
    sum += cells[t / 2];
    if (n > 7) __syncthreads();
    if (t >= 32 >> round) {
      out[i] = sum;
      return;
    }
  }
  out[i] = -sum;
}

__device__ int warp_sum(int value) {
  for (int by = warpSize / 2; by; by /= 2) value += __shfl_down_sync(~0U, value, by);
  return value;
}

__device__ int block_sum(int value) {
  __shared__ int parts[2];
  value = warp_sum(value);
  if (threadIdx.x % 32 == 0) parts[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x < 32) value = warp_sum(threadIdx.x < 2 ? parts[threadIdx.x] : 0);
  else value = -1;
  return value;
}

extern "C" __global__ void two_levels(int *out, const int *in, int n) {
  int i = blockIdx.x * 64 + threadIdx.x;
  int sum = block_sum(i < n ? in[i] : 0);
  if (threadIdx.x == 0 || threadIdx.x == 40) out[i] = sum;
}

extern "C" __global__ void first_warps(int *out, const int *in, int n) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  int i = (int)cg::this_grid().thread_rank();
  if (i < n / 32 * 32) {
    int most = in[i];
    for (int by = 1; by < 32; by *= 2) most = max(most, __shfl_xor_sync(~0U, most, by));
    int sum = cg::reduce(warp, in[i], cg::plus<int>());
    out[i] = sum * 100 + most;
  }
}

extern "C" __global__ void small_tiles(int *out, const int *in, int n) {
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
  int i = block.group_index().x * block.size() + block.thread_rank();
  int value = in[i % n];
  out[i] = tile.shfl(value, 3) + 100 * tile.ballot(i % 3 == 0) + 100000 * tile.meta_group_rank();
}
