// usage: vkfft_source POINTS BATCHES
// Prints the kernel that VkFFT writes for that transform in float, and then a line with its grid,
// block and shared memory. The macros below replace VkFFT's CUDA calls, so no GPU is needed.
#define VKFFT_BACKEND 1
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <nvrtc.h>
#include <stdio.h>

// These are the attributes of an H100.
static int attribute(CUdevice_attribute which) {
  switch (which) {
  case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
    return 0x7fffffff;
  case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
  case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
    return 65535;
  case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z:
    return 64;
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
    return 48 << 10;
  case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
    return 227 << 10;
  case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
    return 32;
  default:
    return 1024;
  }
}

#undef cuMemcpyHtoD
#undef cuModuleGetGlobal
#define cuDeviceGetAttribute(value, which, device) (*(value) = attribute(which), 0)
#define nvrtcCreateProgram(program, source, ...) (puts(source), 0)
#define nvrtcGetPTXSize(program, size) (*(size) = 1, 0)
#define cuLaunchKernel(kernel, gx, gy, gz, bx, by, bz, shared, ...)                                \
  (printf("// %u %u %u %u %u %u %u\n", gx, gy, gz, bx, by, bz, shared), 0)
#define nvrtcGetErrorString(...) ""
#define cuFuncSetAttribute(...) 0
#define cuMemcpyHtoD(...) 0
#define cuModuleGetFunction(...) 0
#define cuModuleGetGlobal(...) 0
#define cuModuleLoadDataEx(...) 0
#define cuModuleUnload(...) 0
#define cudaDeviceSynchronize(...) 0
#define cudaEventCreate(...) 0
#define cudaEventDestroy(...) 0
#define cudaEventRecord(...) 0
#define cudaEventSynchronize(...) 0
#define cudaFree(...) 0
#define cudaMalloc(...) cudaErrorMemoryAllocation // a transform that needs tables is refused
#define cudaMemcpy(...) 0
#define nvrtcCompileProgram(...) 0
#define nvrtcDestroyProgram(...) 0
#define nvrtcGetPTX(...) 0
#define nvrtcGetProgramLog(...) 0
#include <vkFFT.h>

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  uint64_t points = strtoul(argv[1], NULL, 10);
  uint64_t batches = strtoul(argv[2], NULL, 10);
  uint64_t size = points * batches * 2 * sizeof(float);
  CUdevice device = 0;
  void *buffer = &device;
  VkFFTConfiguration setup = {.FFTdim = 1,
                              .size = {points},
                              .numberBatches = batches,
                              .makeForwardPlanOnly = 1,
                              .device = &device,
                              .buffer = &buffer,
                              .bufferSize = &size};
  VkFFTApplication transform = {0};
  return initializeVkFFT(&transform, setup) || VkFFTAppend(&transform, -1, NULL);
}
