// A local table holds addresses of shared memory.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  __shared__ unsigned ping[64], pong[64];
  unsigned *side[2] = {ping, pong};
  unsigned now = out[100];
  side[now][t] = t + 1;
  __syncthreads();
  side[now ^ 1][t] = side[now][t];
  __syncthreads();
  out[t] = pong[t];
}
