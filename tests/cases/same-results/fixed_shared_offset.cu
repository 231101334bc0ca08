// A pointer that was made from an offset into shared memory stays one when it is stored.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  __shared__ unsigned s[64];
  s[t] = 3 * t;
  unsigned base = __cvta_generic_to_shared(s);
  ((void **)out)[256 + t] = __cvta_shared_to_generic(base + 4 * t);
  __syncthreads();
  out[t] = *((unsigned **)out)[256 + (t ^ 1) + zero];
}
