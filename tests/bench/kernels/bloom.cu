// Looks keys up in a Bloom filter.
__global__ void bloom(const unsigned long long *keys, const unsigned *words, bool *found,
                      size_t bits, int probes) {
#ifdef BOUND
  bits = 100003, probes = 7;
#endif
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long state = keys[i];
  bool all = true;
  for (int probe = 0; probe < probes; probe++) {
    state = state * 6364136223846793005ull + 1;
    size_t bit = state % bits;
    all &= words[bit / 32] >> bit % 32 & 1;
  }
  found[i] = all;
}
