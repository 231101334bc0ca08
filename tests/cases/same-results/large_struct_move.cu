// A copy through a temporary becomes a memmove between two kinds of memory.
struct Row {
  unsigned v[32];
};
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  __shared__ Row row;
  out[512 + t] = 7 * t;
  ((Row **)out)[400] = (Row *)(out + 512);
  __syncthreads();
  if (!t) {
    Row copy = *((Row **)out)[400 + zero];
    row = copy;
  }
  __syncthreads();
  out[t] = row.v[t % 32];
}
