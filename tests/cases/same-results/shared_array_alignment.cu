// Shared and constant arrays that are read through a wider type are aligned for it.
__constant__ char before[3] = {1};
__constant__ unsigned char bytes[16] = {5, 0, 0, 0, 6};
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  __shared__ char odd[3];
  __shared__ unsigned words[64];
  odd[t % 3] = 1;
  words[t] = t;
  __syncthreads();
  const void *from = words + 4 * (t % 16), *table = bytes + zero;
  uint4 four = *(const uint4 *)from, fixed = *(const uint4 *)table;
  out[t] = four.x + four.y + four.z + four.w + fixed.x + fixed.y + odd[zero] + before[zero];
}
