// --ftz flushes floats only. The host could fill the table of halves, which is all zeros here.
#include <cuda_fp16.h>
__constant__ __half table[4];
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  double tiny = __longlong_as_double(t + zero);
  out[t] = __double_as_longlong(tiny * 2) + (__half2float(table[zero]) != 0);
}
