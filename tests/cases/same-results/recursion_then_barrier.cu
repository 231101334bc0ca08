// The threads of the first warp recurse to different depths. The second warp must wait for them all.
static __device__ unsigned sum(const unsigned *p, int depth) {
  unsigned own = p[depth];
  return depth > 0 ? (sum(p, depth - 1) >> 1) * 7 ^ own : own;
}
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  __shared__ unsigned values[64];
  values[t] = 0;
  __syncthreads();
  values[t] = t + sum(out + 512, t < 32 ? t * 7 % 4 : 0);
  __syncthreads();
  out[t] = values[t ^ 32];
}
