// Shifts by the width or more, wherever a compiler folds them.
__device__ constexpr unsigned mask(int n) { return (1u << n) - 1; }
template <int N> __device__ unsigned high(unsigned x) { return x >> N; }
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  const unsigned all = mask(32), direct = (1u << 32) - 1,
                 table[] = {1u << 33, (unsigned)(-8 >> 40)};
  unsigned sum = 0;
  for (int i = 30; i < 35; i++) sum += 3u << i;
  out[t] = (all == ~0u) + 2 * (direct == ~0u) + 4 * (table[t % 2] == 0 - t % 2) +
           8 * !high<32>(~zero) + 16 * (sum == 0x40000000);
}
