// sanitizer.py has nvcc include this before a file of tests/cases/check/. The program runs the
// kernels that its arguments name. It prints "@ NAME STATUS" after each, and stops if the context
// is lost.
#include <stdio.h>
#include <string.h>

typedef void Kernel(int *, int *, int *, int *, int, int, cudaTextureObject_t);

static struct Case {
  const char *name;
  Kernel *kernel;
  Case *next;
} *cases;

#define REGISTER(name)                                                                             \
  static Case case_##name = {#name, k_##name, cases};                                              \
  Case *registered_##name = cases = &case_##name;

static cudaError_t run(Kernel *kernel) {
  enum { INTS = 128, BYTES = INTS * sizeof(int) };
  int values[INTS];
  for (int i = 0; i < INTS; i++) values[i] = i;
  int *in, *out, *fresh, *gone;
  int **arrays[] = {&in, &out, &fresh, &gone};
  for (int **array : arrays)
    if (cudaError_t failure = cudaMalloc(array, BYTES)) return failure;
  cudaMemcpy(in, values, BYTES, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, BYTES);
  cudaFree(gone);
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {in, cudaCreateChannelDesc<int>(), BYTES};
  cudaTextureDesc sampler = {};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampler, nullptr);
  kernel<<<2, 64, 256>>>(in, out, fresh, gone, INTS, 0, texture);
  if (cudaError_t failure = cudaGetLastError()) return failure;
  if (cudaError_t failure = cudaDeviceSynchronize()) return failure;
  cudaDestroyTextureObject(texture);
  for (int i = 0; i < 3; i++) cudaFree(*arrays[i]);
  return cudaSuccess;
}

int main(int, char **words) {
  if (cudaError_t failure = cudaDeviceSetLimit(cudaLimitStackSize, 4096)) {
    printf("no GPU: %s\n", cudaGetErrorName(failure));
    return 1;
  }
  while (*++words)
    for (Case *each = cases; each; each = each->next) {
      if (strcmp(each->name, *words) != 0) continue;
      cudaError_t failure = run(each->kernel);
      printf("\n@ %s %s\n", each->name, cudaGetErrorName(failure));
      fflush(stdout);
      if (failure) return 0;
    }
  cudaDeviceReset(); // compute-sanitizer looks for leaks when the context is destroyed
}
