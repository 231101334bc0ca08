// The smaller or greater of a 16-bit value and a constant is compared with that constant.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  unsigned short *values = (unsigned short *)(out + 256);
  values[t] = t;
  __syncthreads();
  switch (min((int)values[t + zero], 2)) {
    case 1: out[512 + t] = 1; break;
    case 2: out[t] = 7; break;
  }
}
