// A __restrict__ pointer is read again after a barrier.
__device__ unsigned swap(unsigned *__restrict__ s, unsigned t) {
  s[t] = t;
  __syncwarp();
  s[t ^ 1] = 100 + t;
  __syncwarp();
  return s[t];
}
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  __shared__ unsigned s[64];
  out[t] = swap(s, t);
}
