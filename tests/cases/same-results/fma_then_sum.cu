// An explicit fma is rounded by itself, even if it is only a product. Each square below rounds to the
// number that is then subtracted, so the differences are 0.
#include <cuda_fp16.h>
extern "C" __global__ void entry(unsigned *out) {
  float f = __uint_as_float(0x3f800001 + out[1000]);
  double d = __longlong_as_double(0x3ff0000000000001 + out[1001]);
  __half h = __ushort_as_half(0x3c01 + out[1002]);
  out[threadIdx.x] = threadIdx.x + 100 * (fmaf(f, f, -0.0f) - (1 + 0x1p-22f) != 0) +
                     200 * (fma(d, d, -0.0) - (1 + 0x1p-51) != 0) +
                     400 * (__half_as_ushort(__hfma(h, h, -0.0f) - __ushort_as_half(0x3c02)) != 0);
}
