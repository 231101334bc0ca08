// Threads exchange uint4 values through two buffers, which lie in one pool of bytes.
extern __shared__ char pool[];

__global__ void byte_pool(const uint4 *in, uint4 *out, int buffer_bytes, int steps) {
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  uint4 own = in[i];
  for (int step = 0; step < steps; step++) {
    int start = step % 2 * buffer_bytes;
    *(uint4 *)&pool[start + t * 16] = own;
    __syncthreads();
    uint4 other = *(uint4 *)&pool[start + (t ^ (step + 1)) * 16];
    own = make_uint4(own.x + other.y, own.y + other.z, own.z + other.w, own.w + other.x);
  }
  out[i] = own;
}
