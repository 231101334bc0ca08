// A template that is never used changes no overload elsewhere
namespace n {}
__device__ int f(double) { return 1; }
template <class T> __device__ int g(T) { return f(0); }
__device__ int f(int) { return 2; }
template <class T> __device__ int unused(T) { return n::missing; }
extern "C" __global__ void entry(unsigned *out) { out[threadIdx.x] = g(0); }
