// copysign takes the sign of a NaN, and the result is then negated.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  ((volatile unsigned *)out)[512 + 2 * t + 1] = t << 31 | 0x7ff80000;
  __syncthreads();
  float narrow = ((float *)out)[512 + 2 * t + 1 + out[1000]];
  double wide = ((double *)out)[256 + t + out[1000]];
  out[t] = __float_as_uint(-copysignf(1.5f, narrow)) + __double2hiint(-copysign(1.5, wide));
}
