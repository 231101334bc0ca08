// A boolean becomes a float after a loop, and the float's bits are widened.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  out[128 + t] = t % 2, out[192 + t] = t;
  __syncthreads();
  float differs = (out[128 + t + zero] == 0) != ((int)out[192 + t + zero] > 1);
  unsigned long long *wide = (unsigned long long *)(out + 256), hash = 0;
#pragma unroll 1
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < min(i, 2) * 16; j += 16) hash = hash * 31 + 1;
  wide[64 + t] = hash;
  wide[t] = __float_as_uint(differs);
  __syncthreads();
  out[t] = wide[t + zero];
}
