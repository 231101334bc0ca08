// Another lane changes the word between the two calls of __syncwarp.
extern "C" __global__ void entry(unsigned *__restrict__ out) {
  unsigned t = threadIdx.x, rounds = out[1000] + 1;
  out[512 + t] = 1;
  __syncwarp();
#pragma unroll 1
  for (unsigned i = 0; i < rounds; i++) atomicCAS(&out[512 + (t ^ 31)], 1, 100 + t);
  __syncwarp();
  out[t] = out[512 + t];
}
