// A conversion of a constant clamps to the range of the integer.
template <class T> __device__ T to(float f) { return (T)f; }
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  out[t] = to<int>(3e10f);
}
