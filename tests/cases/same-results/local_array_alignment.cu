// A local array that is read through a wider type is aligned for it.
__device__ void fetch(unsigned *to, const unsigned *from) { *(uint4 *)to = *(const uint4 *)from; }
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  for (int i = 0; i < 8; i++) out[512 + t * 8 + i] = t + i;
  __syncthreads();
  unsigned odd[3], regs[8], more[5];
  unsigned z = out[200];
  for (int i = 0; i < 3; i++) odd[(i + z) % 3] = z;
  for (int i = 0; i < 5; i++) more[(i + z) % 5] = z;
  fetch(regs, out + 512 + t * 8);
  fetch(regs + 4, out + 516 + t * 8);
  out[t] = regs[(t + z) & 7] + odd[t % 3] + more[t % 5];
}
