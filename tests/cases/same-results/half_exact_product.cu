// 1 + 2^-10 squared rounds to 1 + 2^-9, so both differences are 0. A fused multiply-add gives 2^-20.
#include <cuda_fp16.h>
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  __half a = __ushort_as_half(0x3c01 + out[1000]), b = __ushort_as_half(0x3c01 + out[1001]);
  __half c = __ushort_as_half(0x3c01 + out[1002]), square = __ushort_as_half(0x3c02 + out[1003]);
  __half first = __hsub(__hneg(__hmul_rn(a, b)), __hneg(square));
  __half second = __hsub(__hneg(square), __hmul_rn(__hneg(a), c));
  out[t] = t + (__half_as_ushort(first) & 0x7fff) + (__half_as_ushort(second) & 0x7fff);
}
