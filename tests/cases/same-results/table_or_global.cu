// A load reads either global memory or a local table, which the optimiser turns into a constant.
__device__ unsigned pick(const unsigned *in, const unsigned *table, unsigned t) {
  return t % 2 == 0 ? in[900] : table[t / 2 % 3];
}
extern "C" __global__ void entry(unsigned *out) {
  unsigned table[3] = {100, 101, 102};
  out[threadIdx.x] = pick(out, table, threadIdx.x);
}
