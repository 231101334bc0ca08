// Arrays, textures and surfaces. cudajit.h copies only whole images to and from the host, so a copy
// of an array goes through a buffer on the host, and has finished when it returns.
#include "runtime.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct cudaArray {
  cj_rt_device *device;
  cudajit_image *image;
  cudaChannelFormatDesc format;
  cudaExtent extent;
  unsigned flags;
};

// A texture on plain memory has an image of its own, which it frees.
typedef struct view {
  struct view *next;
  cudaTextureObject_t texture;
  cj_rt_device *device;
  cudajit_image *image;
} view;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static view *views;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return (cudaChannelFormatDesc){x, y, z, w, kind};
}

static size_t texel_bytes(const cudaChannelFormatDesc *format) {
  return (size_t)(format->x + format->y + format->z + format->w) / 8;
}

static cudaError_t describe(const cudaChannelFormatDesc *format, cudajit_image_desc *desc) {
  static const struct {
    cudaChannelFormatKind kind;
    int bits;
    cudajit_format format;
  } known[] = {{cudaChannelFormatKindFloat, 32, CUDAJIT_FORMAT_F32},
               {cudaChannelFormatKindFloat, 16, CUDAJIT_FORMAT_F16},
               {cudaChannelFormatKindUnsigned, 8, CUDAJIT_FORMAT_U8},
               {cudaChannelFormatKindUnsigned, 16, CUDAJIT_FORMAT_U16},
               {cudaChannelFormatKindUnsigned, 32, CUDAJIT_FORMAT_U32},
               {cudaChannelFormatKindSigned, 8, CUDAJIT_FORMAT_I8},
               {cudaChannelFormatKindSigned, 16, CUDAJIT_FORMAT_I16},
               {cudaChannelFormatKindSigned, 32, CUDAJIT_FORMAT_I32}};
  int bits = format->x;
  bool is_even = (!format->y || format->y == bits) && format->z == format->w &&
                 (!format->z || (format->y && format->z == bits));
  for (size_t i = 0; is_even && i < sizeof known / sizeof *known; i++)
    if (known[i].kind == format->f && known[i].bits == bits) {
      desc->struct_size = sizeof *desc;
      desc->format = known[i].format;
      desc->channels = format->z ? 4 : format->y ? 2 : 1;
      return cudaSuccess;
    }
  return cj_rt_fail(cudaErrorInvalidChannelDescriptor,
                    "a texel has 1, 2 or 4 integers or floats of one size");
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *format,
                              cudaExtent extent, unsigned flags) {
  CJ_RT_REQUIRE(array && format && flags < 2 * cudaArrayTextureGather);
  CJ_RT_CURRENT(device);
  cudajit_image_desc desc = {.width = extent.width,
                             .height = extent.height,
                             .depth = extent.depth,
                             .flags = (flags & cudaArrayLayered ? CUDAJIT_IMAGE_LAYERED : 0U) |
                                      (flags & cudaArrayCubemap ? CUDAJIT_IMAGE_CUBEMAP : 0U) |
                                      (flags & cudaArrayTextureGather ? CUDAJIT_IMAGE_GATHER : 0U)};
  CJ_RT_TRY(describe(format, &desc));
  struct cudaArray made = {device, NULL, *format, extent, flags};
  CJ_RT_TRY(cj_rt_check(device, cudajit_image_create(device->device, &desc, &made.image)));
  if (!(*array = malloc(sizeof made))) return cudajit_image_release(made.image), CJ_RT_NO_MEMORY;
  **array = made;
  return cudaSuccess;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, make_cudaExtent(width, height, 0), flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  if (!array) return cudaSuccess;
  cudaError_t error = cj_rt_check(array->device, cudajit_device_synchronize(array->device->device));
  cudajit_image_release(array->image);
  free(array);
  return error;
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *format, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
  CJ_RT_REQUIRE(array);
  if (format) *format = array->format;
  if (extent) *extent = array->extent;
  if (flags) *flags = array->flags;
  return cudaSuccess;
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *format, cudaArray_const_t array) {
  return cudaArrayGetInfo(format, NULL, NULL, (cudaArray_t)array);
}

// ---- Copies

// The array's sizes, with its width in bytes.
static cudaExtent bytes_of(cudaArray_const_t array) {
  const cudaExtent *size = &array->extent;
  return make_cudaExtent(size->width * texel_bytes(&array->format), size->height ? size->height : 1,
                         size->depth ? size->depth : 1);
}

static bool fits(size_t start, size_t size, size_t whole) {
  return start <= whole && size <= whole - start;
}

// Makes a buffer that stands for the array. `place` and `part` count bytes.
static cudaError_t stage(cudaArray_t array, cudaPos place, cudaExtent part, bool is_read,
                         cudaPitchedPtr *buffer) {
  cudaExtent whole = bytes_of(array);
  if (!fits(place.x, part.width, whole.width) || !fits(place.y, part.height, whole.height) ||
      !fits(place.z, part.depth, whole.depth))
    return cj_rt_fail(cudaErrorInvalidValue, "the copy does not lie within the array");
  *buffer = make_cudaPitchedPtr(malloc(whole.width * whole.height * whole.depth), whole.width,
                                whole.width, whole.height);
  if (!buffer->ptr) return CJ_RT_NO_MEMORY;
  if (!is_read && memcmp(&part, &whole, sizeof whole) == 0) return cudaSuccess;
  return cj_rt_check(array->device, cudajit_image_download(array->image, buffer->ptr, NULL));
}

// This is cudaMemcpy3DAsync, but with all widths in bytes.
static cudaError_t copy_bytes(cudaMemcpy3DParms copy, cudaStream_t stream) {
  CJ_RT_TRY(cudaStreamSynchronize(stream));
  CJ_RT_CURRENT(device);
  cudaArray_t to = copy.dstArray;
  cudaArray_t from = copy.srcArray;
  bool to_device = !to && cj_rt_side(device, copy.dstPtr.ptr, copy.kind, true);
  bool from_device = !from && cj_rt_side(device, copy.srcPtr.ptr, copy.kind, false);
  copy.kind = to_device     ? cudaMemcpyHostToDevice
              : from_device ? cudaMemcpyDeviceToHost
                            : cudaMemcpyHostToHost;
  copy.dstArray = copy.srcArray = NULL;
  cudaError_t error =
      from ? stage(from, copy.srcPos, copy.extent, true, &copy.srcPtr) : cudaSuccess;
  if (!error && to) error = stage(to, copy.dstPos, copy.extent, false, &copy.dstPtr);
  if (!error) error = cudaMemcpy3D(&copy);
  if (!error && to)
    error = cj_rt_check(to->device, cudajit_image_upload(to->image, copy.dstPtr.ptr, NULL));
  if (to) free(copy.dstPtr.ptr);
  if (from) free(copy.srcPtr.ptr);
  return error;
}

cudaError_t cj_rt_copy_with_array(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  cudaMemcpy3DParms own = *copy;
  CJ_RT_REQUIRE(own.srcArray || own.dstArray);
  if (own.srcArray) own.srcPos.x *= texel_bytes(&own.srcArray->format);
  if (own.dstArray) own.dstPos.x *= texel_bytes(&own.dstArray->format);
  own.extent.width *= texel_bytes(own.srcArray ? &own.srcArray->format : &own.dstArray->format);
  return copy_bytes(own, stream);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x_bytes, size_t y, const void *from,
                                     size_t pitch, size_t row_bytes, size_t rows,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  CJ_RT_REQUIRE(to);
  return copy_bytes((cudaMemcpy3DParms){.dstArray = to,
                                        .dstPos = {x_bytes, y, 0},
                                        .srcPtr = {(void *)from, pitch, row_bytes, rows},
                                        .extent = {row_bytes, rows, 1},
                                        .kind = kind},
                    stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x_bytes, size_t y, const void *from,
                                size_t pitch, size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
  return cudaMemcpy2DToArrayAsync(to, x_bytes, y, from, pitch, row_bytes, rows, kind, NULL);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x_bytes,
                                  size_t y, size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
  CJ_RT_REQUIRE(from);
  return copy_bytes((cudaMemcpy3DParms){.srcArray = (cudaArray_t)from,
                                        .srcPos = {x_bytes, y, 0},
                                        .dstPtr = {to, pitch, row_bytes, rows},
                                        .extent = {row_bytes, rows, 1},
                                        .kind = kind},
                    NULL);
}

// Copies bytes that run on from one row into the next, as at most three rectangles.
static cudaError_t copy_run(cudaArray_t array, size_t x, size_t y, char *memory, size_t size,
                            cudaMemcpyKind kind, bool into_array) {
  CJ_RT_REQUIRE(array && x < bytes_of(array).width);
  for (size_t row = bytes_of(array).width; size; x = 0) {
    size_t width = size < row - x ? size : row - x;
    size_t rows = width == row ? size / row : 1;
    CJ_RT_TRY(into_array ? cudaMemcpy2DToArray(array, x, y, memory, width, width, rows, kind)
                         : cudaMemcpy2DFromArray(memory, width, array, x, y, width, rows, kind));
    y += rows, memory += width * rows, size -= width * rows;
  }
  return cudaSuccess;
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x_bytes, size_t y, const void *from,
                              size_t size, cudaMemcpyKind kind) {
  return copy_run(to, x_bytes, y, (char *)from, size, kind, true);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x_bytes, size_t y,
                                size_t size, cudaMemcpyKind kind) {
  return copy_run((cudaArray_t)from, x_bytes, y, to, size, kind, false);
}

// ---- Textures and surfaces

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

static cudaError_t texture_on_memory(cj_rt_device *device, const cudaResourceDesc *resource,
                                     const cudaTextureDesc *sampling, uint64_t *texture) {
  bool is_linear = resource->resType == cudaResourceTypeLinear;
  const cudaChannelFormatDesc *format =
      is_linear ? &resource->res.linear.desc : &resource->res.pitch2D.desc;
  cudajit_image_desc desc = {.memory = is_linear ? resource->res.linear.devPtr
                                                 : resource->res.pitch2D.devPtr};
  CJ_RT_REQUIRE(desc.memory);
  CJ_RT_TRY(describe(format, &desc));
  cudajit_sampler_desc sampler = sampler_for(sampling, format);
  if (is_linear) {
    desc.width = resource->res.linear.sizeInBytes / texel_bytes(format);
    // tex1Dfetch takes plain indices, whatever the descriptor says.
    sampler = (cudajit_sampler_desc){.struct_size = sizeof sampler,
                                     .normalized_values = sampler.normalized_values};
  } else {
    desc.width = resource->res.pitch2D.width;
    desc.height = resource->res.pitch2D.height;
    desc.pitch = resource->res.pitch2D.pitchInBytes;
  }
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
    CJ_RT_TRY(cj_rt_check(device, cudajit_image_texture(array->image, &sampler, &handle)));
  } else {
    CJ_RT_TRY(texture_on_memory(device, resource, sampling, &handle));
  }
  *texture = handle;
  return cudaSuccess;
}

// The textures and surfaces of an array last until the array is freed.
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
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
  uint64_t handle;
  CJ_RT_TRY(cj_rt_check(array->device, cudajit_image_surface(array->image, &handle)));
  *surface = handle;
  return cudaSuccess;
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  (void)surface;
  return cj_rt_current() ? cudaSuccess : cudaPeekAtLastError();
}
