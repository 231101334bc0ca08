// An index that wraps around in a narrow type.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  for (int i = t; i < 256; i += 64) out[256 + i] = i;
  __syncthreads();
  const unsigned *middle = out + 384;
  signed char c = 100 + t + zero;
  int sum = ((t + zero + 100) & 127) + 3;
  out[64 + t] = sum;
  ((signed char *)out)[3000 + t] = sum;
  out[t] = middle[(signed char)(c + 3)] + 1000 * middle[(signed char)sum];
}
