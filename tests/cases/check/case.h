// Each file of this folder has kernels with one kind of planted bug, and is named after that kind of
// --check. The kernels of correct.cu have none. A bug's second argument is a part of our report.
// tests/cpu/planted.c runs them on the CPU, and tests/peer/sanitizer.py under compute-sanitizer.
//
// Each kernel runs as 2 blocks of 64 threads, with 256 bytes of dynamic shared memory. Each array has
// n = 128 ints: in[i] is i, `out` is zero, nothing has written `fresh`, and the host has freed `gone`.
// `tex` is a texture on `in`.
#ifndef REGISTER
#define REGISTER(name)
#endif
#define PARAMETERS int *in, int *out, int *fresh, int *gone, int n, int zero, cudaTextureObject_t tex
#define GOOD(name)                                  \
  extern "C" __global__ void k_##name(PARAMETERS);  \
  REGISTER(name)                                    \
  extern "C" __global__ void k_##name(PARAMETERS)
#define BUG(name, report) GOOD(name)

#define T ((int)threadIdx.x)
#define B ((int)blockIdx.x)
#define I (B * 64 + T)
#define LANE (T % 32)
#define ALL 0xffffffffu
extern __shared__ int dynamic[];
