// The attributes and properties of a device.
#include "runtime.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

// Where a CPU or an OpenCL device has no limit of its own, we give that of a GPU, so that programs
// choose usual sizes.
static int of_other_device(const cudajit_device_info *info, cudaDeviceAttr attribute) {
  switch (attribute) {
  case cudaDevAttrMaxThreadsPerBlock:
  case cudaDevAttrMaxThreadsPerMultiProcessor:
    return (int)info->max_threads_per_block;
  case cudaDevAttrMaxBlockDimX:
  case cudaDevAttrMaxBlockDimY:
  case cudaDevAttrMaxBlockDimZ:
    return (int)info->max_block[attribute - cudaDevAttrMaxBlockDimX];
  case cudaDevAttrMaxGridDimX:
  case cudaDevAttrMaxGridDimY:
  case cudaDevAttrMaxGridDimZ:
    return (int)info->max_grid[attribute - cudaDevAttrMaxGridDimX];
  case cudaDevAttrMultiProcessorCount:
    return (int)info->multiprocessors;
  case cudaDevAttrWarpSize:
    return (int)info->warp_size;
  case cudaDevAttrComputeCapabilityMajor:
    return (int)info->compute_major;
  case cudaDevAttrComputeCapabilityMinor:
    return (int)info->compute_minor;
  case cudaDevAttrL2CacheSize:
    return (int)info->cache_bytes;
  case cudaDevAttrMaxSharedMemoryPerBlockOptin:
  case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
    return (int)info->max_shared_bytes;
  case cudaDevAttrMaxSharedMemoryPerBlock:
    return info->max_shared_bytes < 48 << 10 ? (int)info->max_shared_bytes : 48 << 10;
  case cudaDevAttrTotalConstantMemory:
  case cudaDevAttrMaxRegistersPerBlock:
  case cudaDevAttrMaxRegistersPerMultiprocessor:
    return 64 << 10;
  case cudaDevAttrMaxPitch:
  case cudaDevAttrMaxTexture1DLinearWidth:
    return INT_MAX;
  case cudaDevAttrTextureAlignment:
  case cudaDevAttrSurfaceAlignment:
  case cudaDevAttrTexturePitchAlignment:
    return 32;
  case cudaDevAttrGlobalMemoryBusWidth:
    return 64;
  // Programs divide by these two. The first is the rate of clock64 in kilohertz.
  case cudaDevAttrClockRate:
  case cudaDevAttrMemoryClockRate:
    return 1000000;
  case cudaDevAttrIntegrated:
  case cudaDevAttrCanMapHostMemory:
  case cudaDevAttrUnifiedAddressing:
  case cudaDevAttrManagedMemory:
  case cudaDevAttrConcurrentManagedAccess:
  case cudaDevAttrHostNativeAtomicSupported:
  case cudaDevAttrCanUseHostPointerForRegisteredMem:
  case cudaDevAttrHostRegisterSupported:
  case cudaDevAttrCooperativeLaunch:
  case cudaDevAttrMemoryPoolsSupported:
  case cudaDevAttrMaxBlocksPerMultiprocessor:
    return 1;
  default:
    break;
  }
  bool is_image_size = (attribute >= cudaDevAttrMaxTexture1DWidth &&
                        attribute <= cudaDevAttrMaxTexture2DLayeredLayers) ||
                       (attribute >= cudaDevAttrMaxTexture1DLayeredWidth &&
                        attribute <= cudaDevAttrMaxTexture3DDepthAlt) ||
                       (attribute >= cudaDevAttrMaxTextureCubemapWidth &&
                        attribute <= cudaDevAttrMaxTexture2DLinearPitch);
  return is_image_size ? 64 << 10 : 0;
}

// The run-time API numbers the attributes as the driver does.
static cudaError_t ask(cj_rt_device *device, cudaDeviceAttr attribute, int *value) {
  // Programs choose their kernels by the device's version, so it must agree with __CUDA_ARCH__.
  int reported_arch = cj_rt_translated_arch;
  if (reported_arch && attribute == cudaDevAttrComputeCapabilityMajor) *value = reported_arch / 10;
  else if (reported_arch && attribute == cudaDevAttrComputeCapabilityMinor)
    *value = reported_arch % 10;
  else if (!device->is_gpu) *value = of_other_device(device->info, attribute);
  else
    return CJ_RT_DRIVER(NULL, "cuDeviceGetAttribute", (uintptr_t)value, attribute,
                        (uintptr_t)cj_rt_ordinal(device));
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  CJ_RT_REQUIRE(value && attribute && attribute < cudaDevAttrMax);
  cj_rt_device *found = cj_rt_device_at(device);
  return found ? ask(found, attribute, value) : cudaPeekAtLastError();
}

cudaError_t cudaDeviceGetPCIBusId(char *text, int size, int device) {
  CJ_RT_REQUIRE(text && size > 0);
  cj_rt_device *found = cj_rt_device_at(device);
  if (!found) return cudaPeekAtLastError();
  if (!found->is_gpu) return cj_rt_fail(cudaErrorNotSupported, "the CPU is not on a PCI bus");
  return CJ_RT_DRIVER(NULL, "cuDeviceGetPCIBusId", (uintptr_t)text, (uintptr_t)size,
                      (uintptr_t)cj_rt_ordinal(found));
}

static const struct {
  unsigned short offset;
  bool is_size;
  cudaDeviceAttr attribute;
} fields[] = {
#define FIELD(name, attribute)                                                                     \
  {offsetof(cudaDeviceProp, name), sizeof(((cudaDeviceProp *)0)->name) == sizeof(size_t),          \
   cudaDevAttr##attribute}
    FIELD(regsPerBlock, MaxRegistersPerBlock),
    FIELD(warpSize, WarpSize),
    FIELD(maxThreadsPerBlock, MaxThreadsPerBlock),
    FIELD(maxThreadsDim[0], MaxBlockDimX),
    FIELD(maxThreadsDim[1], MaxBlockDimY),
    FIELD(maxThreadsDim[2], MaxBlockDimZ),
    FIELD(maxGridSize[0], MaxGridDimX),
    FIELD(maxGridSize[1], MaxGridDimY),
    FIELD(maxGridSize[2], MaxGridDimZ),
    FIELD(major, ComputeCapabilityMajor),
    FIELD(minor, ComputeCapabilityMinor),
    FIELD(sharedMemPerBlock, MaxSharedMemoryPerBlock),
    FIELD(memPitch, MaxPitch),
    FIELD(totalConstMem, TotalConstantMemory),
    FIELD(textureAlignment, TextureAlignment),
    FIELD(texturePitchAlignment, TexturePitchAlignment),
    FIELD(multiProcessorCount, MultiProcessorCount),
    FIELD(integrated, Integrated),
    FIELD(canMapHostMemory, CanMapHostMemory),
    FIELD(maxTexture1D, MaxTexture1DWidth),
    FIELD(maxTexture1DMipmap, MaxTexture1DMipmappedWidth),
    FIELD(maxTexture2D[0], MaxTexture2DWidth),
    FIELD(maxTexture2D[1], MaxTexture2DHeight),
    FIELD(maxTexture2DMipmap[0], MaxTexture2DMipmappedWidth),
    FIELD(maxTexture2DMipmap[1], MaxTexture2DMipmappedHeight),
    FIELD(maxTexture2DLinear[0], MaxTexture2DLinearWidth),
    FIELD(maxTexture2DLinear[1], MaxTexture2DLinearHeight),
    FIELD(maxTexture2DLinear[2], MaxTexture2DLinearPitch),
    FIELD(maxTexture2DGather[0], MaxTexture2DGatherWidth),
    FIELD(maxTexture2DGather[1], MaxTexture2DGatherHeight),
    FIELD(maxTexture3D[0], MaxTexture3DWidth),
    FIELD(maxTexture3D[1], MaxTexture3DHeight),
    FIELD(maxTexture3D[2], MaxTexture3DDepth),
    FIELD(maxTexture3DAlt[0], MaxTexture3DWidthAlt),
    FIELD(maxTexture3DAlt[1], MaxTexture3DHeightAlt),
    FIELD(maxTexture3DAlt[2], MaxTexture3DDepthAlt),
    FIELD(maxTextureCubemap, MaxTextureCubemapWidth),
    FIELD(maxTexture1DLayered[0], MaxTexture1DLayeredWidth),
    FIELD(maxTexture1DLayered[1], MaxTexture1DLayeredLayers),
    FIELD(maxTexture2DLayered[0], MaxTexture2DLayeredWidth),
    FIELD(maxTexture2DLayered[1], MaxTexture2DLayeredHeight),
    FIELD(maxTexture2DLayered[2], MaxTexture2DLayeredLayers),
    FIELD(maxTextureCubemapLayered[0], MaxTextureCubemapLayeredWidth),
    FIELD(maxTextureCubemapLayered[1], MaxTextureCubemapLayeredLayers),
    FIELD(maxSurface1D, MaxSurface1DWidth),
    FIELD(maxSurface2D[0], MaxSurface2DWidth),
    FIELD(maxSurface2D[1], MaxSurface2DHeight),
    FIELD(maxSurface3D[0], MaxSurface3DWidth),
    FIELD(maxSurface3D[1], MaxSurface3DHeight),
    FIELD(maxSurface3D[2], MaxSurface3DDepth),
    FIELD(maxSurface1DLayered[0], MaxSurface1DLayeredWidth),
    FIELD(maxSurface1DLayered[1], MaxSurface1DLayeredLayers),
    FIELD(maxSurface2DLayered[0], MaxSurface2DLayeredWidth),
    FIELD(maxSurface2DLayered[1], MaxSurface2DLayeredHeight),
    FIELD(maxSurface2DLayered[2], MaxSurface2DLayeredLayers),
    FIELD(maxSurfaceCubemap, MaxSurfaceCubemapWidth),
    FIELD(maxSurfaceCubemapLayered[0], MaxSurfaceCubemapLayeredWidth),
    FIELD(maxSurfaceCubemapLayered[1], MaxSurfaceCubemapLayeredLayers),
    FIELD(surfaceAlignment, SurfaceAlignment),
    FIELD(concurrentKernels, ConcurrentKernels),
    FIELD(ECCEnabled, EccEnabled),
    FIELD(pciBusID, PciBusId),
    FIELD(pciDeviceID, PciDeviceId),
    FIELD(pciDomainID, PciDomainId),
    FIELD(tccDriver, TccDriver),
    FIELD(asyncEngineCount, AsyncEngineCount),
    FIELD(unifiedAddressing, UnifiedAddressing),
    FIELD(memoryBusWidth, GlobalMemoryBusWidth),
    FIELD(l2CacheSize, L2CacheSize),
    FIELD(persistingL2CacheMaxSize, MaxPersistingL2CacheSize),
    FIELD(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor),
    FIELD(streamPrioritiesSupported, StreamPrioritiesSupported),
    FIELD(globalL1CacheSupported, GlobalL1CacheSupported),
    FIELD(localL1CacheSupported, LocalL1CacheSupported),
    FIELD(sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor),
    FIELD(regsPerMultiprocessor, MaxRegistersPerMultiprocessor),
    FIELD(managedMemory, ManagedMemory),
    FIELD(isMultiGpuBoard, IsMultiGpuBoard),
    FIELD(multiGpuBoardGroupID, MultiGpuBoardGroupID),
    FIELD(hostNativeAtomicSupported, HostNativeAtomicSupported),
    FIELD(pageableMemoryAccess, PageableMemoryAccess),
    FIELD(concurrentManagedAccess, ConcurrentManagedAccess),
    FIELD(computePreemptionSupported, ComputePreemptionSupported),
    FIELD(canUseHostPointerForRegisteredMem, CanUseHostPointerForRegisteredMem),
    FIELD(cooperativeLaunch, CooperativeLaunch),
    FIELD(sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin),
    FIELD(pageableMemoryAccessUsesHostPageTables, PageableMemoryAccessUsesHostPageTables),
    FIELD(directManagedMemAccessFromHost, DirectManagedMemAccessFromHost),
    FIELD(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor),
    FIELD(accessPolicyMaxWindowSize, MaxAccessPolicyWindowSize),
    FIELD(reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock),
    FIELD(hostRegisterSupported, HostRegisterSupported),
    FIELD(hostRegisterReadOnlySupported, HostRegisterReadOnlySupported),
    FIELD(memoryPoolsSupported, MemoryPoolsSupported),
    FIELD(gpuDirectRDMASupported, GPUDirectRDMASupported),
    FIELD(clusterLaunch, ClusterLaunch),
    FIELD(deviceNumaConfig, NumaConfig),
    FIELD(deviceNumaId, NumaId),
    FIELD(mpsEnabled, MpsEnabled),
    FIELD(hostNumaId, HostNumaId),
#undef FIELD
};

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  CJ_RT_REQUIRE(properties);
  memset(properties, 0, sizeof *properties);
  cj_rt_device *found = cj_rt_device_at(device);
  if (!found) return cudaPeekAtLastError();
  snprintf(properties->name, sizeof properties->name, "%s", found->info->name);
  memcpy(properties->uuid.bytes, found->info->uuid, sizeof properties->uuid.bytes);
  properties->totalGlobalMem = found->info->memory_bytes;
  cudaError_t before = cudaPeekAtLastError();
  for (size_t i = 0; i < sizeof fields / sizeof *fields; i++) {
    // An older driver does not know the newer attributes, which then stay zero.
    int value = 0;
    if (ask(found, fields[i].attribute, &value) && !before) cudaGetLastError();
    char *field = (char *)properties + fields[i].offset;
    if (fields[i].is_size) memcpy(field, &(size_t){(size_t)value}, sizeof(size_t));
    else memcpy(field, &value, sizeof value);
  }
  return cudaSuccess;
}
