// What only Clang's own types and built-in functions reach.
__device__ _Float16 scale = 1.5;
typedef int three __attribute__((ext_vector_type(3)));
__device__ three table[2] = {{1, 2, 3}, {40, 50, 60}};
typedef unsigned wide __attribute__((vector_size(128), aligned(4)));
__device__ int steps[2] = {1000000, 0};
__device__ int *from_one = steps - 1;
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  out[512 + t] = t;
  __syncthreads();
  if (!t) {
    wide a = *(wide *)(out + 512);
    *(wide *)(out + 512) = *(wide *)(out + 544);
    *(wide *)(out + 544) = a;
  }
  __syncthreads();
  out[t] = from_one[1] + out[512 + t] + 100 * table[1 + zero].x + 10000 * (int)(2 * (float)scale) +
           100000 * (int)__builtin_fmodf(0x1p40f + zero, 7);
}
