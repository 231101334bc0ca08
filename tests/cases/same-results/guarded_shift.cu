// A test of a 64-bit amount looks at all its bits.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  unsigned long long n = (unsigned long long)(t & 1) << 32 | zero | 2, x = t + zero;
  out[t] = (n < 64 ? x << n : 0) + (n < 32 ? t << n : 0);
}
