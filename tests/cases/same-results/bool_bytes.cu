// Any byte but 0 is true.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  ((unsigned char *)out)[512 + t] = t;
  __syncthreads();
  bool *mask = (bool *)out + 512 + out[1000];
  if (mask[t]) out[t] = 1;
}
