// Each local is read at a run-time index, and written only by a store that nothing reads. So the
// optimiser reads the constant or the parameter in its place, which is not in local memory.
struct Four { unsigned v[4]; };
__device__ const Four squares = {{0, 1, 4, 9}};
__device__ __noinline__ unsigned pick(Four four, unsigned i) { return four.v[i]; }
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  unsigned tens[4] = {10, 20, 30, 40};
  Four copy = squares;
  out[t] = tens[t % 4 + zero] + copy.v[t / 16 + zero] + 100 * pick(squares, t % 2 + zero);
  tens[0] = copy.v[0] = 5;
}
