// A pointer from map_shared_rank is no global pointer, though it was loaded from memory.
#include <cooperative_groups.h>
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  __shared__ unsigned mine[64];
  __shared__ unsigned *peers[8];
  auto c = cooperative_groups::this_cluster();
  mine[t] = t + 1;
  if (t < c.num_blocks()) peers[t] = c.map_shared_rank(mine, t);
  c.sync();
  out[t] = peers[out[1000]][63 - t];
  c.sync();
}
