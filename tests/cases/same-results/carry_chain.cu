// Statements that pass a carry stay in their order, and one whose result is unused stays too.
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  unsigned low, high;
  asm("add.cc.u32 %0, %1, %2;" : "=r"(low) : "r"(0xfffffff0 + zero), "r"(t));
  asm("addc.u32 %0, %1, 0;" : "=r"(high) : "r"(5 + zero));
  out[t] = high;
}
