// Speckle reducing anisotropic diffusion (Yu and Acton, 2002), which smooths an ultrasound image
// and keeps its edges.
#include "common.h"

#include <vector>

constexpr int side = 16, steps = 10;
constexpr float rate = 0.5f;

struct Image {
  int width, height;

  __device__ int at(int x, int y) const { return y * width + x; }
  // Coordinates are clamped to the edges.
  __device__ int north(int x, int y) const { return at(x, max(y - 1, 0)); }
  __device__ int south(int x, int y) const { return at(x, min(y + 1, height - 1)); }
  __device__ int west(int x, int y) const { return at(max(x - 1, 0), y); }
  __device__ int east(int x, int y) const { return at(min(x + 1, width - 1), y); }
};

// Computes each pixel's differences to its neighbours in the north, south, west and east, and how
// freely it diffuses.
__global__ void measure(Image size, const float *image, float4 *slopes, float *freedom,
                        float speckle) {
  __shared__ float tile[side + 2][side + 2];
  int u = threadIdx.x + 1, v = threadIdx.y + 1;
  int x = blockIdx.x * side + threadIdx.x, y = blockIdx.y * side + threadIdx.y;
  float centre = tile[v][u] = image[size.at(x, y)];
  if (v == 1) tile[0][u] = image[size.north(x, y)];
  if (v == side) tile[side + 1][u] = image[size.south(x, y)];
  if (u == 1) tile[v][0] = image[size.west(x, y)];
  if (u == side) tile[v][side + 1] = image[size.east(x, y)];
  __syncthreads();

  float4 d = make_float4(tile[v - 1][u] - centre, tile[v + 1][u] - centre, tile[v][u - 1] - centre,
                         tile[v][u + 1] - centre);
  float gradient = (d.x * d.x + d.y * d.y + d.z * d.z + d.w * d.w) / (centre * centre);
  float laplacian = (d.x + d.y + d.z + d.w) / centre, mean = 1 + laplacian / 4;
  float variation = (gradient / 2 - laplacian * laplacian / 16) / (mean * mean);
  slopes[y * size.width + x] = d;
  freedom[y * size.width + x] =
      __saturatef(1 / (1 + (variation - speckle) / (speckle * (1 + speckle))));
}

__global__ void diffuse(Image size, float *image, const float4 *slopes, const float *freedom) {
  int x = blockIdx.x * side + threadIdx.x, y = blockIdx.y * side + threadIdx.y;
  int i = y * size.width + x;
  float4 d = slopes[i];
  image[i] +=
      rate / 4 *
      (freedom[i] * (d.x + d.z) + freedom[size.south(x, y)] * d.y + freedom[size.east(x, y)] * d.w);
}

static float speckle_at(int step) { return 0.08f * expf(-step / 3.0f); }

static void reference_step(std::vector<double> &image, int n, double speckle) {
  const std::vector<double> old = image;
  auto index = [n](int x, int y) {
    return (y < 0 ? 0 : y < n ? y : n - 1) * n + (x < 0 ? 0 : x < n ? x : n - 1);
  };
  std::vector<double> c(old.size());
  for (int i = 0; i < n * n; i++) {
    double sum = 0, squares = 0;
    for (int other : {index(i % n, i / n - 1), index(i % n, i / n + 1), index(i % n - 1, i / n),
                      index(i % n + 1, i / n)})
      sum += old[other] / old[i] - 1, squares += pow(old[other] / old[i] - 1, 2);
    double q = (squares / 2 - sum * sum / 16) / pow(1 + sum / 4, 2);
    c[i] = fmin(fmax(speckle * (1 + speckle) / (speckle * speckle + q), 0), 1);
  }
  for (int i = 0; i < n * n; i++) {
    for (int before : {index(i % n, i / n - 1), index(i % n - 1, i / n)})
      image[i] += rate / 4 * c[i] * (old[before] - old[i]);
    for (int after : {index(i % n, i / n + 1), index(i % n + 1, i / n)})
      image[i] += rate / 4 * c[after] * (old[after] - old[i]);
  }
}

int main(int argc, char **argv) {
  const int n = argument(argc, argv, 1, 128) / side * side;
  const size_t bytes = sizeof(float) * n * n;
  std::vector<float> noisy(n * n), smooth(n * n);
  for (float &pixel : noisy) pixel = expf(drand48());

  float *image, *freedom;
  float4 *slopes;
  CHECK(cudaMalloc(&image, bytes));
  CHECK(cudaMalloc(&freedom, bytes));
  CHECK(cudaMalloc(&slopes, 4 * bytes));
  const Image size = {n, n};
  const dim3 grid(n / side, n / side), block(side, side);
  double time = best_milliseconds(argument(argc, argv, 2, 1), [&] {
    CHECK(cudaMemcpy(image, noisy.data(), bytes, cudaMemcpyHostToDevice));
    for (int step = 0; step < steps; step++) {
      measure<<<grid, block>>>(size, image, slopes, freedom, speckle_at(step));
      diffuse<<<grid, block>>>(size, image, slopes, freedom);
    }
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(smooth.data(), image, bytes, cudaMemcpyDeviceToHost));
  });

  std::vector<double> expected(noisy.begin(), noisy.end());
  for (int step = 0; step < steps; step++) reference_step(expected, n, speckle_at(step));
  size_t wrong = 0;
  for (int i = 0; i < n * n; i++) wrong += !(fabs(smooth[i] - expected[i]) < 1e-4);
  return report(wrong, time);
}
