// All extern __shared__ arrays start at one address.
extern __shared__ unsigned first[];
extern __shared__ int second[];
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  first[t] = 1;
  second[t] = t + zero;
  out[t] = first[t];
}
