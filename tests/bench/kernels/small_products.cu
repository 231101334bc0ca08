constexpr int largest = 8;

// Each thread multiplies two n x n matrices. Element e of matrix m is at e * count + m.
__global__ void small_products(const float *a, const float *b, float *c, int count, int n) {
#ifdef BOUND
  n = 4;
#endif
  int m = blockIdx.x * blockDim.x + threadIdx.x;
  float left[largest * largest], right[largest * largest];
  for (int e = 0; e < n * n; e++) left[e] = a[e * count + m], right[e] = b[e * count + m];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      float sum = 0;
      // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): n * n were filled
      for (int k = 0; k < n; k++) sum += left[i * n + k] * right[k * n + j];
      c[(i * n + j) * count + m] = sum;
    }
}
