// A conversion to a narrow type clamps to 32 bits and keeps the low ones, for constants too.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  float f = 300.0f + t + zero;
  unsigned char c = f;
  short s = -f * 200;
  const unsigned char known = 300.0f;
  signed char sum = 100;
  sum += f;
  out[t] = c + (unsigned)(s << 8) + known * 0x1000000 + ((unsigned)sum << 31);
}
