// Arrays. cudajit.h copies only whole images to and from the host, so a copy of an array goes
// through a buffer on the host, and has finished when it returns. In a translated program, an array
// is plain memory instead.
#include "runtime.h"

#include <stdlib.h>
#include <string.h>

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return (cudaChannelFormatDesc){x, y, z, w, kind};
}

size_t cj_rt_texel_bytes(const cudaChannelFormatDesc *format) {
  return (size_t)(format->x + format->y + format->z + format->w) / 8;
}

cudaError_t cj_rt_describe_format(const cudaChannelFormatDesc *format, cudajit_image_desc *desc) {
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

// The array's sizes, with its width in bytes.
static cudaExtent bytes_of(cudaArray_const_t array) {
  const cudaExtent *size = &array->extent;
  return make_cudaExtent(size->width * cj_rt_texel_bytes(&array->format),
                         size->height ? size->height : 1, size->depth ? size->depth : 1);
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
  CJ_RT_TRY(cj_rt_describe_format(format, &desc));
  enum { LARGEST_SIDE = 1 << 19 };
  bool is_plain = cj_rt_translated_arch;
  CJ_RT_REQUIRE(!is_plain ||
                (extent.width && (extent.width | extent.height | extent.depth) < LARGEST_SIDE));
  cudaArray_t made = malloc(sizeof *made);
  if (!made) return CJ_RT_NO_MEMORY;
  *made = (struct cudaArray){device, NULL, NULL, *format, extent, flags};
  cudaExtent bytes = bytes_of(made);
  cudaError_t error =
      is_plain ? cudaMalloc(&made->memory, bytes.width * bytes.height * bytes.depth)
               : cj_rt_check(device, cudajit_image_create(device->device, &desc, &made->image));
  if (error) free(made);
  else *array = made;
  return error;
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *format, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, format, make_cudaExtent(width, height, 0), flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  if (!array) return cudaSuccess;
  cudaError_t error = cj_rt_check(array->device, cudajit_device_synchronize(array->device->device));
  cudajit_image_release(array->image);
  if (array->memory && !error) error = cudaFree(array->memory);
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
  *buffer = make_cudaPitchedPtr(array->memory, whole.width, whole.width, whole.height);
  if (array->memory) return cudaSuccess;
  buffer->ptr = malloc(whole.width * whole.height * whole.depth);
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
  if (!error && to && to->image)
    error = cj_rt_check(to->device, cudajit_image_upload(to->image, copy.dstPtr.ptr, NULL));
  if (to && to->image) free(copy.dstPtr.ptr);
  if (from && from->image) free(copy.srcPtr.ptr);
  return error;
}

cudaError_t cj_rt_copy_with_array(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  cudaMemcpy3DParms own = *copy;
  CJ_RT_REQUIRE(own.srcArray || own.dstArray);
  if (own.srcArray) own.srcPos.x *= cj_rt_texel_bytes(&own.srcArray->format);
  if (own.dstArray) own.dstPos.x *= cj_rt_texel_bytes(&own.dstArray->format);
  own.extent.width *=
      cj_rt_texel_bytes(own.srcArray ? &own.srcArray->format : &own.dstArray->format);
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
