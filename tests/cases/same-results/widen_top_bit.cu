// A signed shift by 31 is widened with its sign.
__device__ __noinline__ long long to_q31(int unit) {
  return unit * 2 * 1073741824;
} // unit is -1 or 0: no overflow
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  out[t] = to_q31(-(int)((t + out[500]) & 1)) >> 32;
}
