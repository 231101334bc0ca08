// 1.5 * 1025 lies halfway between the halves 1537 and 1538. Adding the smallest half or its negation
// decides the rounding, although a float cannot hold the sum.
#include <cuda_fp16.h>
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  __half a = __float2half(1025 + out[1000]), b = __float2half(1.5f);
  float tiny = t % 2 ? 0x1p-24f : -0x1p-24f;
  __half2 pair = __hfma2(__float2half2_rn(1025 + out[1001]), __floats2half2_rn(1, 1.5f),
                         __float2half2_rn(tiny));
  out[t] = __half2float(__hfma(a, b, __float2half(tiny))) + 1000 * __high2float(pair);
}
