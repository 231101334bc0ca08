// A kernel's own __restrict__ parameter is read again after a barrier.
extern "C" __global__ void entry(unsigned *__restrict__ out) {
  unsigned t = threadIdx.x, zero = out[1000];
  out[t] = t;
  __syncthreads();
  out[t ^ 33] = 100 + t + zero;
  __syncthreads();
  out[64 + t] = out[t];
  __syncthreads();
  out[t] = out[64 + t] + 1;
}
