// 1.5 * 129 * 2^26 lies halfway between the bfloat16s 0x5041 and 0x5042. Adding 1 or -1 decides the
// rounding, although a float cannot hold the sum.
#include <cuda_bf16.h>
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  __nv_bfloat16 a = __ushort_as_bfloat16(0x5001 + out[1000]), b = 1.5f, c = t % 2 ? 1.0f : -1.0f;
  __nv_bfloat162 pair = __hfma2({b, a}, {c, b}, {a, c});
  out[t] = __bfloat16_as_ushort(__hfma(a, b, c)) | __bfloat16_as_ushort(pair.y) << 16;
}
