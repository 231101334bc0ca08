// c = a + b
#include "common.h"

#include <vector>

__global__ void add(const float *a, const float *b, float *c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

int main(int argc, char **argv) {
  const int n = argument(argc, argv, 1, 100001);
  const size_t bytes = n * sizeof(float);
  std::vector<float> a(n), b(n), c(n);
  for (int i = 0; i < n; i++) a[i] = drand48(), b[i] = drand48();

  float *on_device[3];
  for (float *&array : on_device) CHECK(cudaMalloc(&array, bytes));
  double time = best_milliseconds(argument(argc, argv, 2, 1), [&] {
    CHECK(cudaMemcpy(on_device[0], a.data(), bytes, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(on_device[1], b.data(), bytes, cudaMemcpyHostToDevice));
    add<<<(n + 255) / 256, 256>>>(on_device[0], on_device[1], on_device[2], n);
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(c.data(), on_device[2], bytes, cudaMemcpyDeviceToHost));
  });
  for (float *array : on_device) CHECK(cudaFree(array));

  size_t wrong = 0;
  for (int i = 0; i < n; i++) wrong += c[i] != a[i] + b[i];
  return report(wrong, time);
}
