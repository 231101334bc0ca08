// A shift by the width gives 0.
extern "C" __global__ void entry(unsigned *out) {
  unsigned n = 32 + out[500];
  out[threadIdx.x] = (1u << n) - 1;
}
