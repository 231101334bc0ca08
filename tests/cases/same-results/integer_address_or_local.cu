// A pointer alternates between a local array and a global address that was computed as an integer.
__device__ unsigned table[4] = {0, 0, 0, 7};
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, own[1] = {100 + t}, hash = 0;
  const unsigned *p = (const unsigned *)((unsigned long long)table + 12), *other = own;
#pragma unroll 1
  for (unsigned i = 0; i < 3 + out[1000]; i++) {
    hash = hash * 31 + *p;
    const unsigned *old = p;
    p = other, other = old;
  }
  out[t] = hash;
}
