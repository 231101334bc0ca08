// A pointer that is null or shared stays null.
__device__ __noinline__ unsigned peek(unsigned *p) { return p ? *p : 1000; }
__device__ unsigned *at(unsigned *base, unsigned i) { return base + i; }
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  __shared__ unsigned s[64];
  s[t] = 0;
  __syncthreads();
  unsigned *p = t & 1 ? s + t : nullptr;
  if (t & 1 + zero) *p = t;
  __syncthreads();
  unsigned *q = zero ? at(nullptr, t) : at(s, 1);
  out[t] = peek(p);
  if (!out[1001]) out[t] += *q;
}
