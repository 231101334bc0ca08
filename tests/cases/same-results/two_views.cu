// One pointer and one index, with elements of three sizes.
extern "C" __global__ void entry(unsigned *out) {
  int t = threadIdx.x;
  unsigned *p = out + 256 + 4 * out[1000];
  for (int i = 0; i < 4; i++) out[256 + 4 * t + i] = 4 * t + i;
  __syncthreads();
  out[t] = ((uint4 *)p)[t].x * 1000 + p[t] + 1000000 * ((uint2 *)p)[t].y;
}
