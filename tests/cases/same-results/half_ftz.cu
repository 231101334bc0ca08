// --use_fast_math does not flush a half.
#include <cuda_fp16.h>
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  __half2 grad = __float2half2_rn(0.004f + out[1000]), rate = __float2half2_rn(0.005f);
  __half2 step = __hmul2(grad, rate); // 2e-5: a subnormal half, far above the smallest float
  out[t] = __low2float(step) > 1e-5f;
  ((__half2 *)out)[64 + t] = step;
}
