// A pointer holds the address of either of two functions, or of global memory.
__device__ unsigned seven() { return 7; }
__device__ unsigned eight() { return 8; }
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  void *function = t / 2 % 2 ? (void *)eight : (void *)seven;
  void *either = t % 2 ? function : out + 900;
  out[t] = (t + zero) % 2 ? ((unsigned (*)())either)() : *(unsigned *)either;
}
