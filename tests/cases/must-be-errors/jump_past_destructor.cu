// NVRTC refuses this, and Clang would drop the branch.
struct Count { int *p; __device__ Count(int *p) : p(p) {} __device__ ~Count() { ++*p; } };
__global__ void k(int *o, int n) { if (n) goto end; Count c(o); o[1] = 2; end: o[2] = 3; }
