// --use_fast_math leaves the functions of half as they are: the sine of a small number is itself.
#include <cuda_fp16.h>
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  __half tiny = __ushort_as_half(t + zero), three = __float2half(3 + zero);
  out[t] = __half_as_ushort(hsin(tiny)) + __half_as_ushort(__habs(__hneg(tiny)) * three / three) +
           (tiny > __half(0));
}
