// Tries every float. Each block takes a range of them, and stores for each measure the input on
// which the float function is furthest from the double one. sweep.c puts rules.h before this text.
template <float narrow(float), double wide(double)>
__device__ void sweep(rule how, unsigned long long *results) {
  __shared__ unsigned long long worst[MEASURES];
  if (threadIdx.x < MEASURES) worst[threadIdx.x] = 0;
  __syncthreads();

  unsigned run = (1ULL << 32) / gridDim.x;
  unsigned long long in_ulps = 0;
  unsigned long long absolute = 0;
  for (unsigned i = threadIdx.x; i < run; i += blockDim.x) {
    unsigned bits = blockIdx.x * run + i;
    // Under --ftz=true the conversions flush the operand and both results.
    double x = __uint_as_float(bits);
    double got = narrow(__uint_as_float(bits));
    double expected = (float)wide(x);
    if (FLUSHING && expected == 0) expected = unflushed(expected, got);
    else if (FLUSHING) got = unflushed(got, expected);
    float error = (float)error_by(how, true, x, 0, expected, got);
    unsigned long long found = (unsigned long long)__float_as_uint(error) << 32 | bits;
    if (measure_for(how, true, x, 0) == ULPS) in_ulps = max(in_ulps, found);
    else absolute = max(absolute, found);
  }
  atomicMax(&worst[ULPS], in_ulps);
  atomicMax(&worst[ABSOLUTE], absolute);
  __syncthreads();

  if (threadIdx.x >= MEASURES) return;
  unsigned slot = blockIdx.x * MEASURES + threadIdx.x;
  results[slot] = worst[threadIdx.x];
  float *got = (float *)(results + gridDim.x * MEASURES);
  got[slot] = narrow(__uint_as_float((unsigned)worst[threadIdx.x]));
}
