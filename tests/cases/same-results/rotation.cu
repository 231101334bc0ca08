// The usual two shifts are a rotation by any amount.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  unsigned x = 0x80000003 + zero, n = t + zero;
  out[t] = x << n | x >> (32 - n);
}
