// Half of a warp's threads enter a loop in its middle, and the loop around it is the same for all.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x;
  __shared__ unsigned values[192];
  for (int i = 0; i < 3; i++) values[3 * t + i] = 3 * t + i;
  unsigned end = (out[1000] + 5) * 8;
  for (unsigned round = 0; round < end; round += 8) {
    int step = 0;
    if (t % 2 == 0 || out[600 + t] > 1) goto middle;
    for (; step < min(max((int)out[1001] + 3, 0), 3); step++) {
      out[t] = out[t] * 31 + 1;
    middle:
      out[256 + t] = values[3 * t + min(max((int)round, 0), 2)];
    }
  }
  out[t] += out[256 + t];
}
