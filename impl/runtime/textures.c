// Textures and surfaces.
#include "runtime.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <translate/libraries/texture_layout.h>

// A texture on plain memory has an image of its own, which it frees.
typedef struct view {
  struct view *next;
  cudaTextureObject_t texture;
  cj_rt_device *device;
  cudajit_image *image;
} view;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static view *views;

static cudajit_sampler_desc sampler_for(const cudaTextureDesc *sampling,
                                        const cudaChannelFormatDesc *format) {
  cudajit_sampler_desc sampler = {.struct_size = sizeof sampler,
                                  .interpolate = sampling->filterMode == cudaFilterModeLinear,
                                  .normalized_coordinates = sampling->normalizedCoords != 0,
                                  .normalized_values =
                                      sampling->readMode == cudaReadModeNormalizedFloat &&
                                      format->f != cudaChannelFormatKindFloat};
  memcpy(sampler.border, sampling->borderColor, sizeof sampler.border);
  for (int axis = 0; axis < 3; axis++) {
    cudaTextureAddressMode mode = sampling->addressMode[axis];
    // CUDA clamps instead of wrapping or mirroring, unless the coordinates are normalised.
    sampler.edge[axis] = mode == cudaAddressModeBorder ? CUDAJIT_EDGE_BORDER
                         : mode == cudaAddressModeClamp || !sampling->normalizedCoords
                             ? CUDAJIT_EDGE_CLAMP
                         : mode == cudaAddressModeWrap ? CUDAJIT_EDGE_WRAP
                                                       : CUDAJIT_EDGE_MIRROR;
  }
  return sampler;
}

// The kernels of a translated program sample plain memory by themselves.
static cudaError_t describe_to_kernels(cudajit_image_desc image,
                                       const cudaChannelFormatDesc *format,
                                       cudajit_sampler_desc sampler, uint64_t *handle) {
  CJ_RT_TRY(cj_rt_describe_format(format, &image));
  CJ_RT_REQUIRE(image.width && (image.width | image.height) <= INT_MAX);
  struct cuda_texture made = {.texels = (uintptr_t)image.memory,
                              .pitch = image.pitch ? image.pitch
                                                   : image.width * cj_rt_texel_bytes(format),
                              .size = {(int)image.width, image.height ? (int)image.height : 1,
                                       image.depth ? (int)image.depth : 1},
                              .channels = (int)image.channels,
                              .format = (int)image.format,
                              .interpolate = (int)sampler.interpolate,
                              .normalized_coordinates = (int)sampler.normalized_coordinates,
                              .normalized_values = (int)sampler.normalized_values};
  memcpy(made.edge, sampler.edge, sizeof made.edge);
  memcpy(made.border, sampler.border, sizeof made.border);
  void *copy;
  CJ_RT_TRY(cudaMalloc(&copy, sizeof made));
  *handle = (uintptr_t)copy;
  return cudaMemcpy(copy, &made, sizeof made, cudaMemcpyHostToDevice);
}

static cudaError_t describe_array(cudaArray_t array, cudajit_sampler_desc sampler,
                                  uint64_t *handle) {
  const cudajit_image_desc image = {.memory = array->memory,
                                    .width = array->extent.width,
                                    .height = array->extent.height,
                                    .depth = array->extent.depth};
  return describe_to_kernels(image, &array->format, sampler, handle);
}

static cudaError_t free_description(uint64_t handle) {
  return cudaFree((void *)(uintptr_t)handle); // NOLINT(performance-no-int-to-ptr)
}

static cudaError_t texture_on_memory(cj_rt_device *device, const cudaResourceDesc *resource,
                                     const cudaTextureDesc *sampling, uint64_t *texture) {
  bool is_linear = resource->resType == cudaResourceTypeLinear;
  const cudaChannelFormatDesc *format =
      is_linear ? &resource->res.linear.desc : &resource->res.pitch2D.desc;
  cudajit_image_desc desc = {.memory = is_linear ? resource->res.linear.devPtr
                                                 : resource->res.pitch2D.devPtr};
  CJ_RT_REQUIRE(desc.memory);
  CJ_RT_TRY(cj_rt_describe_format(format, &desc));
  cudajit_sampler_desc sampler = sampler_for(sampling, format);
  if (is_linear) {
    desc.width = resource->res.linear.sizeInBytes / cj_rt_texel_bytes(format);
    // tex1Dfetch takes plain indices, whatever the descriptor says.
    sampler = (cudajit_sampler_desc){.struct_size = sizeof sampler,
                                     .normalized_values = sampler.normalized_values};
  } else {
    desc.width = resource->res.pitch2D.width;
    desc.height = resource->res.pitch2D.height;
    desc.pitch = resource->res.pitch2D.pitchInBytes;
  }
  if (cj_rt_translated_arch) return describe_to_kernels(desc, format, sampler, texture);
  view *made = calloc(1, sizeof *made);
  if (!made) return CJ_RT_NO_MEMORY;
  cudajit_error *error = cudajit_image_create(device->device, &desc, &made->image);
  if (!error) error = cudajit_image_texture(made->image, &sampler, texture);
  if (error) {
    cudajit_image_release(made->image);
    free(made);
    return cj_rt_check(device, error);
  }
  made->texture = *texture;
  made->device = device;
  pthread_mutex_lock(&lock);
  made->next = views;
  views = made;
  pthread_mutex_unlock(&lock);
  return cudaSuccess;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *sampling,
                                    const cudaResourceViewDesc *view) {
  CJ_RT_REQUIRE(texture && resource && sampling);
  if (view || sampling->sRGB || sampling->seamlessCubemap ||
      resource->resType == cudaResourceTypeMipmappedArray)
    return cj_rt_fail(cudaErrorNotSupported,
                      "a texture cannot have a view, sRGB, seamless faces or mipmaps");
  CJ_RT_CURRENT(device);
  uint64_t handle = 0;
  if (resource->resType == cudaResourceTypeArray) {
    cudaArray_t array = resource->res.array.array;
    CJ_RT_REQUIRE(array);
    cudajit_sampler_desc sampler = sampler_for(sampling, &array->format);
    CJ_RT_TRY(array->memory
                  ? describe_array(array, sampler, &handle)
                  : cj_rt_check(device, cudajit_image_texture(array->image, &sampler, &handle)));
  } else {
    CJ_RT_TRY(texture_on_memory(device, resource, sampling, &handle));
  }
  *texture = handle;
  return cudaSuccess;
}

// The textures and surfaces of an array last until the array is freed.
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  if (cj_rt_translated_arch) return free_description(texture);
  CJ_RT_CURRENT(device);
  pthread_mutex_lock(&lock);
  view **link = &views;
  while (*link && ((*link)->texture != texture || (*link)->device != device)) link = &(*link)->next;
  view *old = *link;
  if (old) *link = old->next;
  pthread_mutex_unlock(&lock);
  if (old) cudajit_image_release(old->image);
  free(old);
  return cudaSuccess;
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const cudaResourceDesc *resource) {
  CJ_RT_REQUIRE(surface && resource && resource->resType == cudaResourceTypeArray &&
                resource->res.array.array);
  cudaArray_t array = resource->res.array.array;
  uint64_t handle = 0;
  CJ_RT_TRY(array->memory
                ? describe_array(array, (cudajit_sampler_desc){0}, &handle)
                : cj_rt_check(array->device, cudajit_image_surface(array->image, &handle)));
  *surface = handle;
  return cudaSuccess;
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  if (cj_rt_translated_arch) return free_description(surface);
  return cj_rt_current() ? cudaSuccess : cudaPeekAtLastError();
}
