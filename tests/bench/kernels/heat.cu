// A seven-point stencil on the inside of a cube; each thread walks along z.
__global__ void heat(const double *in, double *out, int n, double rate) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1) return;
  for (int z = 1; z < n - 1; z++) {
    int i = (z * n + y) * n + x;
    double around = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
    out[i] = in[i] + rate * (around - 6 * in[i]);
  }
}
