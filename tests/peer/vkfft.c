// VkFFT, which writes kernels and compiles them through NVRTC's interface, against a plain DFT.
#define VKFFT_BACKEND 1
#include <vkFFT.h>

#include <complex.h>

static double error_at(CUdevice device, size_t n, int in_double) {
  double complex *in = calloc(n, sizeof *in);
  double complex *out = calloc(n, sizeof *out);
  float complex *narrow = calloc(n, sizeof *narrow);
  for (size_t i = 0; i < n; i++) in[i] = narrow[i] = (float)drand48() + (float)drand48() * I;
  uint64_t size = n * (in_double ? sizeof *out : sizeof *narrow);
  void *buffer = NULL;
  VkFFTConfiguration setup = {.FFTdim = 1,
                              .size = {n},
                              .device = &device,
                              .buffer = &buffer,
                              .bufferSize = &size,
                              .doublePrecision = (uint64_t)in_double};
  VkFFTApplication transform = {0};
  int failed = cudaMalloc(&buffer, size) ||
               cudaMemcpy(buffer, in_double ? (void *)in : narrow, size, cudaMemcpyDefault) ||
               initializeVkFFT(&transform, setup) || VkFFTAppend(&transform, -1, NULL) ||
               cudaMemcpy(in_double ? (void *)out : narrow, buffer, size, cudaMemcpyDefault);

  double worst = failed ? INFINITY : 0;
  for (size_t k = 0; k < n; k += 1 + n / 200) {
    double complex sum = 0;
    for (size_t j = 0; j < n; j++)
      sum += in[j] * cexp(-2 * M_PI * I * (double)(j * k % n) / (double)n);
    double error = cabs(sum - (in_double ? out[k] : narrow[k])) / (double)n;
    if (!(error <= worst)) worst = error;
  }
  free(in), free(out), free(narrow);
  return worst;
}

int main(void) {
  static const size_t sizes[] = {64, 1000, 4096, 1009, 30030, 65536};
  CUdevice device;
  if (cudaFree(NULL) || cuCtxGetDevice(&device)) return 1;
  int wrong = 0;
  for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
    for (int in_double = 0; in_double < 2; in_double++) {
      double error = error_at(device, sizes[i], in_double);
      printf("%zu points in %s: error %.1e\n", sizes[i], in_double ? "double" : "float", error);
      wrong += !(error < (in_double ? 1e-13 : 1e-6));
    }
  return wrong;
}
