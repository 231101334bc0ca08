// The code generator has names for parameters and results, which must not hide these.
__device__ unsigned entry_param_0 = 3, retval0 = 40;
#ifdef __CUDACC_DEBUG__
#define func_retval0 another_name // it is refused with -G
#endif
__constant__ unsigned func_retval0 = 500;
extern "C" __device__ __noinline__ unsigned param1(unsigned a, unsigned b) {
  return a + b + func_retval0;
}
#ifdef __CUDACC_RDC__
#define function_name other_name // it is refused where it must keep its name
#endif
extern "C" __device__ __noinline__ unsigned function_name(unsigned a) { return a + retval0; }
extern "C" __global__ void entry(unsigned *out) {
  unsigned t = threadIdx.x, zero = out[1000];
  out[t] = function_name(param1(t + zero, entry_param_0));
}
