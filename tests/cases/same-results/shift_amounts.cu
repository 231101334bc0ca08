// Every kind of shift, by amounts on both sides of the width.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  int n = (int)(t + zero) * 2 - 8;
  unsigned x = 0x87654321 + zero, left = x, sides[2] = {x, x}, *p = sides;
  unsigned long long wide = 0x8000000100000003ull + zero;
  left <<= n;
  *p++ >>= n;
  out[t] = left + 3 * sides[0] + 5 * ((int)x >> n) + 7 * (unsigned)((wide << n) >> 20) +
           11 * (unsigned)(wide >> n) + 13 * (unsigned)((long long)wide >> n) +
           ((x >> n & 1) != 0) + (p - sides);
}
