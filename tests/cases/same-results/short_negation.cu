// The negation of the least short is clamped to the greatest.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  ((short *)out)[512 + t] = -32768 + t;
  __syncthreads();
  int d = 0 - ((short *)out)[512 + t + zero];
  ((short *)out)[2 * t] = d > 32767 ? 32767 : d < -32768 ? -32768 : d;
}
