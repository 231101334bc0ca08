// The address of shared memory fits in 32 bits.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  __shared__ unsigned s[64];
  unsigned base = (unsigned)__cvta_generic_to_shared(s);
  *(unsigned *)__cvta_shared_to_generic(base + 4 * t) = t + 1;
  __syncthreads();
  out[t] = s[t];
}
