// A negative float becomes 0, although it came from an integer.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  short v = t - 32 + out[1000];
  float f = v;
  out[t] = (unsigned)f;
}
