// Structs among variadic arguments keep their alignment and their padding.
struct Mixed {
  char tag;
  double value;
  char last;
};
__device__ __noinline__ float sum(int n, ...) {
  va_list list;
  va_start(list, n);
  float total = va_arg(list, int);
  while (n--) total += va_arg(list, float4).w;
  va_end(list);
  return total;
}
struct Reader {
  double value;
  __device__ __noinline__ Reader(int n, ...) {
    va_list list;
    va_start(list, n);
    va_arg(list, int);
    value = va_arg(list, Mixed).value;
    value += va_arg(list, int);
    va_end(list);
  }
  __device__ __noinline__ double plus(int n, ...) {
    va_list list;
    va_start(list, n);
    va_arg(list, int);
    return value + va_arg(list, float2).y;
  }
};
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  out[t] = sum(2 + zero, t, make_float4(1, 2, 3, 4), make_float4(5, 6, 7, 80)) +
           Reader(0, 0, Mixed{1, 100, 2}, 200).plus(0, 0, make_float2(9, 400));
}
