// Launches kernels, and answers questions about them.
#include "runtime.h"

#include <string.h>

static cudajit_launch_desc describe(dim3 grid, dim3 block, size_t shared_bytes) {
  return (cudajit_launch_desc){.struct_size = sizeof(cudajit_launch_desc),
                               .grid = {grid.x, grid.y, grid.z},
                               .block = {block.x, block.y, block.z},
                               .shared_bytes = shared_bytes};
}

static cudaError_t launch(const void *function, cudajit_launch_desc *desc, cudaStream_t stream,
                          void **args) {
  cj_rt_device *device = NULL;
  cj_rt_kernel *kernel = NULL;
  CJ_RT_TRY(cj_rt_stream(stream, &device, &desc->stream));
  CJ_RT_TRY(cj_rt_find_kernel(device, function, &kernel));
  // cudajit.h would take a size of 0 for 1.
  for (int axis = 0; axis < 3; axis++)
    if (!desc->grid[axis] || !desc->block[axis])
      return cj_rt_fail(cudaErrorInvalidConfiguration, "%s: the grid or the block has a size of 0",
                        cudajit_kernel_describe(kernel->kernel)->name);
  if (kernel->entry) return cj_rt_launch_translated(device, kernel, *desc, stream, args);
  cudajit_kernel *chosen = cj_rt_kernel_for_block(device, kernel, desc->block);
  return cj_rt_check(device, cudajit_launch_unchecked(chosen, desc, args));
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                             size_t shared_bytes, cudaStream_t stream) {
  cudajit_launch_desc desc = describe(grid, block, shared_bytes);
  return launch(kernel, &desc, stream, args);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **args,
                                        size_t shared_bytes, cudaStream_t stream) {
  cudajit_launch_desc desc = describe(grid, block, shared_bytes);
  desc.cooperative = 1;
  return launch(kernel, &desc, stream, args);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel, void **args) {
  CJ_RT_REQUIRE(config && (config->attrs || !config->numAttrs));
  cudajit_launch_desc desc = describe(config->gridDim, config->blockDim, config->dynamicSmemBytes);
  for (unsigned i = 0; i < config->numAttrs; i++) {
    const cudaLaunchAttributeValue *value = &config->attrs[i].val;
    switch (config->attrs[i].id) {
    case cudaLaunchAttributeCooperative:
      desc.cooperative = value->cooperative != 0;
      break;
    case cudaLaunchAttributeClusterDimension:
      memcpy(desc.cluster, &value->clusterDim, sizeof desc.cluster);
      break;
    case cudaLaunchAttributeProgrammaticStreamSerialization:
      desc.flags = value->programmaticStreamSerializationAllowed ? CUDAJIT_LAUNCH_DEPENDENT : 0;
      break;
    case cudaLaunchAttributeProgrammaticEvent:
    case cudaLaunchAttributeLaunchCompletionEvent:
    case cudaLaunchAttributeDeviceUpdatableKernelNode:
      return cj_rt_fail(cudaErrorNotSupported, "launch attribute %u",
                        (unsigned)config->attrs[i].id);
    default: // the others affect only the speed
      break;
    }
  }
  return launch(kernel, &desc, config->stream, args);
}

// ---- The two halves of <<<...>>>
// NOLINTBEGIN(misc-use-internal-linkage, bugprone-reserved-identifier)

// The arguments of a launch may themselves launch kernels.
enum { MOST_NESTED = 8 };
static _Thread_local cudaLaunchConfig_t pending[MOST_NESTED];
static _Thread_local unsigned pending_count;

// If the evaluation of the arguments throws, its entry is never taken. So the stack wraps around.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                     cudaStream_t stream) {
  pending[++pending_count % MOST_NESTED] = (cudaLaunchConfig_t){
      .gridDim = grid, .blockDim = block, .dynamicSmemBytes = shared_bytes, .stream = stream};
  return 0;
}

int __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                               cudaStream_t *stream) {
  const cudaLaunchConfig_t *top = &pending[pending_count-- % MOST_NESTED];
  *grid = top->gridDim;
  *block = top->blockDim;
  *shared_bytes = top->dynamicSmemBytes;
  *stream = top->stream;
  return 0;
}

// NOLINTEND(misc-use-internal-linkage, bugprone-reserved-identifier)

// ---- Attributes and occupancy

// Declares `device` and `found` for a kernel, or returns an error.
#define OPEN(kernel)                                                                               \
  CJ_RT_CURRENT(device);                                                                           \
  cj_rt_kernel *found = NULL;                                                                      \
  CJ_RT_TRY(cj_rt_find_kernel(device, kernel, &found))

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
  enum { USUAL_SHARED_BYTES = 48 << 10 };
  CJ_RT_REQUIRE(attributes);
  OPEN(kernel);
  const cudajit_kernel_usage *usage = cudajit_kernel_resources(found->kernel);
  int arch = (int)(10 * device->info->compute_major + device->info->compute_minor);
  int dynamic = found->dynamic_shared_bytes;
  *attributes = (cudaFuncAttributes){.sharedSizeBytes = usage->shared_bytes,
                                     .constSizeBytes = usage->constant_bytes,
                                     .localSizeBytes = usage->local_bytes,
                                     .maxThreadsPerBlock = (int)usage->max_threads,
                                     .numRegs = (int)usage->registers,
                                     .ptxVersion = found->arch ? found->arch : arch,
                                     .binaryVersion = arch,
                                     .maxDynamicSharedSizeBytes =
                                         dynamic < 0 ? USUAL_SHARED_BYTES - (int)usage->shared_bytes
                                                     : dynamic,
                                     .preferredShmemCarveout = found->carveout};
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
  OPEN(kernel);
  if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    CJ_RT_TRY(cj_rt_check(device, cudajit_kernel_set_carveout(found->kernel, value)));
    found->carveout = value;
    return cudaSuccess;
  }
  // A launch raises this limit by itself.
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    uint32_t most =
        device->info->max_shared_bytes - cudajit_kernel_resources(found->kernel)->shared_bytes;
    if (value < 0 || (uint32_t)value > most)
      return cj_rt_fail(cudaErrorInvalidValue,
                        "the kernel can have %u bytes of dynamic shared memory, not %d", most,
                        value);
    found->dynamic_shared_bytes = value;
    return cudaSuccess;
  }
  if (!device->is_gpu) return cj_rt_fail(cudaErrorNotSupported, "the CPU has no clusters");
  return CJ_RT_DRIVER(device, "cuFuncSetAttribute", (uintptr_t)cudajit_kernel_native(found->kernel),
                      attribute, (uintptr_t)value);
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache preference) {
  OPEN(kernel);
  if (!device->is_gpu) return cudaSuccess;
  return CJ_RT_DRIVER(device, "cuFuncSetCacheConfig",
                      (uintptr_t)cudajit_kernel_native(found->kernel), preference);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared_bytes) {
  CJ_RT_REQUIRE(blocks && threads > 0);
  OPEN(kernel);
  const cudajit_kernel_usage *usage = cudajit_kernel_resources(found->kernel);
  uint32_t all = 0;
  if ((uint32_t)threads <= usage->max_threads &&
      shared_bytes <= device->info->max_shared_bytes - usage->shared_bytes)
    CJ_RT_TRY(cj_rt_check(device, cudajit_kernel_resident_blocks(found->kernel, (uint32_t)threads,
                                                                 shared_bytes, &all)));
  *blocks = (int)(all / device->info->multiprocessors);
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int threads, size_t shared_bytes,
                                                                   unsigned flags) {
  CJ_RT_REQUIRE(flags <= cudaOccupancyDisableCachingOverride);
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared_bytes);
}
