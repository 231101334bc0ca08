// A reference to threadIdx outlives the function that took it.
__device__ __noinline__ const uint3 &thread() { return threadIdx; }
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  const uint3 &own = thread();
  const uint3 *both[] = {&blockIdx, &threadIdx};
  out[t] = own.x + both[1 + zero]->x;
}
