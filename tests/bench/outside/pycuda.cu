// A kernel that calls PyCUDA's complex functions.
#include <pycuda-complex.hpp>

__global__ void newton(const pycuda::complex<float> *in, pycuda::complex<float> *out, int steps) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  pycuda::complex<float> z = in[i], w = log(z + 1.0f);
  for (int step = 0; step < steps; step++) w -= (w - z * exp(-w)) / (w + 1.0f);
  out[i] = w;
}
