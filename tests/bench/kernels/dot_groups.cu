#include <cooperative_groups.h>
namespace cg = cooperative_groups;

// One partial dot product for each warp.
__global__ void dot_groups(const float *x, const float *y, float *sums, int n) {
  cg::thread_block block = cg::this_thread_block();
  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  int first = block.group_index().x * block.size() + block.thread_rank();
  float sum = 0;
  for (int i = first; i < n; i += gridDim.x * block.size()) sum += x[i] * y[i];
  for (int offset = warp.size() / 2; offset; offset /= 2) sum += warp.shfl_down(sum, offset);
  if (warp.thread_rank() == 0) sums[first / 32] = sum;
}
