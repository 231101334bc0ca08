// __fdiv_rn is correctly rounded under --use_fast_math too.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  out[t] = __float_as_uint(__fdiv_rn(t * 977 + 1, 1.5f + 3 * zero + 2 * t));
}
