// The back end uses the name param0 inside every call.
__device__ unsigned param0 = 7;
__device__ __noinline__ unsigned add(const unsigned *p, unsigned x) { return *p + x; }
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  out[t] = add(&param0, t) + add(out + 200, 0);
}
