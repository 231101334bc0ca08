// The absolute value of the least short, stored in a short, is negative.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  short *narrow = (short *)(out + 256);
  long long *wide = (long long *)(out + 512);
  narrow[t] = -32768 + t;
  __syncthreads();
  short size = abs(narrow[t + zero]);
  narrow[128 + t] = size, wide[t] = size;
  __syncthreads();
  out[t] = wide[t + zero] >> 32;
}
