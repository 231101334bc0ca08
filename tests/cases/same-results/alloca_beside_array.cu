// The assembler could keep the fixed array in registers. The other's size is not a multiple of 16.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  __align__(16) unsigned fixed[4] = {t, t, t, t};
  fixed[zero] = 0;
  unsigned *sized = (unsigned *)__builtin_alloca(20 + zero);
  for (unsigned i = 0; i < 4; i++) sized[i] = 10 * i;
  out[t] = sized[t % 4 + zero] + fixed[t % 2 + zero];
}
