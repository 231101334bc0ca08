// Atomic operations on a local array.
__device__ void count(int *p) {
  atomicAdd(p, 1);
  atomicCAS(p, 1, 2);
  atomicMax(p, -4);
}
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  int x[4] = {};
  count(x + (t + zero) % 4);
  out[t] = x[1];
}
