// A jump past a variable that has no destructor, beside one that has.
struct Count {
  unsigned *p;
  __device__ Count(unsigned *p) : p(p) {}
  __device__ ~Count() { ++*p; }
};
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  Count always(out + t);
  if ((t & 1) + zero) goto end;
  unsigned bonus = 10;
  {
    Count inner(out + t);
    out[t] += bonus;
  }
end:
  out[t] += 100;
}
