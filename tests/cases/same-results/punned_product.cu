// The bits of a product are multiplied as an integer, inside a loop.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000], hash = 0;
#pragma unroll 1
  for (unsigned i = 0; i < 3 + zero; i++)
    hash = hash * 31 + __float_as_uint((float)(t + i) * 1.5f) * 961;
  float factor = t + 3;
#pragma unroll 1
  for (unsigned i = 0; i < 3 + zero; i++)
    hash = hash * 31 + __float_as_uint((float)(t + i) * factor) * 961;
  out[t] = hash;
}
