// A NaN gives 0 from a float to 32 bits, and otherwise the top bit.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  float f = __uint_as_float(0x7fc00000 + zero);
  double d = f;
  unsigned long long all[] = {
      (unsigned)(int)f, (unsigned)f, (unsigned long long)(long long)f, (unsigned long long)f,
      (unsigned)(int)d, (unsigned)d, (unsigned long long)(long long)d, (unsigned char)d};
  out[t] = all[t % 8] | all[t % 8] >> 33;
}
