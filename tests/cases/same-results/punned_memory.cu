// Memory that is written as one type and read as another.
struct Pair {
  unsigned short low, high;
};
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  extern __shared__ unsigned words[];
  extern __shared__ float reals[];
  words[t] = 1;
  reals[t + zero] = 2;
  __align__(8) unsigned own[3] = {0, 0, 0};
  unsigned long long *wide = (unsigned long long *)own;
  *wide = (t + 0ull) << 32;
  unsigned sum = words[t] + own[1 + zero];
  ((Pair *)(own + zero))->high = 3;
  out[t] = sum + own[0];
}
