// Integer masks on the bits of a float change nothing else, under --ftz too.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  out[512 + t] = t & 1 ? t : 0x7fc01200 + t;
  __syncthreads();
  float x = ((float *)out)[512 + t + zero];
  ((float *)out)[t] = __uint_as_float(__float_as_uint(x) ^ 0x80000000);
}
