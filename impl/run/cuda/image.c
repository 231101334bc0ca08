// CUDA arrays, texture objects and surface objects. The structs have the layouts of the driver's
// CUDA_ARRAY3D_DESCRIPTOR, CUDA_MEMCPY3D, CUDA_RESOURCE_DESC and CUDA_TEXTURE_DESC.
#include "run/cuda/cuda.h"

#include <string.h>

static int array_format(const cudajit_image *image) {
  static const int formats[] = {[CUDAJIT_FORMAT_F32] = 0x20, [CUDAJIT_FORMAT_F16] = 0x10,
                                [CUDAJIT_FORMAT_U8] = 1,     [CUDAJIT_FORMAT_U16] = 2,
                                [CUDAJIT_FORMAT_U32] = 3,    [CUDAJIT_FORMAT_I8] = 8,
                                [CUDAJIT_FORMAT_I16] = 9,    [CUDAJIT_FORMAT_I32] = 10};
  return formats[image->desc.format];
}

cudajit_error *cj_cuda_image_create(cudajit_image *image) {
  enum { LAYERED = 1, SURFACE = 2, CUBEMAP = 4, GATHER = 8 };
  const cudajit_image_desc *desc = &image->desc;
  const struct {
    size_t width, height, depth;
    int format;
    unsigned channels, flags;
  } array = {desc->width,
             desc->height,
             desc->depth,
             array_format(image),
             desc->channels,
             (desc->flags & CUDAJIT_IMAGE_LAYERED ? LAYERED : 0U) |
                 (desc->flags & CUDAJIT_IMAGE_CUBEMAP ? CUBEMAP : 0U) |
                 (desc->flags & CUDAJIT_IMAGE_GATHER ? GATHER : SURFACE)};
  int result = CJ_IN_CONTEXT(image->device, cj_cu.cuArray3DCreate_v2(&image->native, &array));
  return cj_driver_check(result, "create the image",
                         result == CU_INVALID_VALUE ? "It may be larger than the GPU allows"
                                                    : NULL);
}

static int destroy(const cudajit_image *image) {
  const cj_image_object *objects = (const cj_image_object *)image->objects.data;
  for (size_t i = 0; i < image->objects.size / sizeof *objects; i++)
    (objects[i].surface ? cj_cu.cuSurfObjectDestroy : cj_cu.cuTexObjectDestroy)(objects[i].handle);
  return image->native ? cj_cu.cuArrayDestroy(image->native) : 0;
}

void cj_cuda_image_destroy(cudajit_image *image) { CJ_IN_CONTEXT(image->device, destroy(image)); }

cudajit_error *cj_cuda_image_transfer(cudajit_image *image, bool upload, void *host, void *stream) {
  size_t row = image->desc.width * image->texel_bytes;
  size_t height = image->desc.height ? image->desc.height : 1;
  const cj_cuda_place packed = {.where = CJ_IN_HOST, .host = host, .pitch = row, .height = height};
  const cj_cuda_place array = {.where = CJ_IN_ARRAY, .array = image->native};
  const cj_cuda_box_copy copy = {upload ? packed : array, upload ? array : packed, row, height,
                                 image->desc.depth ? image->desc.depth : 1};
  return cj_driver_check(CJ_IN_CONTEXT(image->device, cj_cu.cuMemcpy3DAsync_v2(&copy, stream)),
                         "copy the image", NULL);
}

typedef struct {
  int kind;
  void *storage;
  int format;
  unsigned channels;
  size_t width, height, pitch; // in one dimension, only the width is set, in bytes
  int reserved[22];
  unsigned flags;
} resource;

static resource resource_of(const cudajit_image *image) {
  enum { ARRAY = 0, LINEAR = 2, PITCHED = 3 };
  const cudajit_image_desc *desc = &image->desc;
  if (!desc->memory) return (resource){.kind = ARRAY, .storage = image->native};
  return (resource){.kind = desc->height ? PITCHED : LINEAR,
                    .storage = desc->memory,
                    .format = array_format(image),
                    .channels = desc->channels,
                    .width = desc->height ? desc->width : desc->width * image->texel_bytes,
                    .height = desc->height,
                    .pitch = desc->height ? desc->pitch : 0};
}

cudajit_error *cj_cuda_image_object(cudajit_image *image, const cudajit_sampler_desc *sampler,
                                    uint64_t *handle) {
  const resource where = resource_of(image);
  if (!sampler)
    return cj_driver_check(CJ_IN_CONTEXT(image->device, cj_cu.cuSurfObjectCreate(handle, &where)),
                           "create the surface", NULL);

  enum { READ_AS_INTEGER = 1, NORMALIZED_COORDINATES = 2 };
  static const int edges[] = {[CUDAJIT_EDGE_WRAP] = 0,
                              [CUDAJIT_EDGE_CLAMP] = 1,
                              [CUDAJIT_EDGE_MIRROR] = 2,
                              [CUDAJIT_EDGE_BORDER] = 3};
  bool as_integer = image->desc.format > CUDAJIT_FORMAT_F16 && !sampler->normalized_values;
  struct {
    int edge[3], filter;
    unsigned flags;
    int mipmapping[5];
    float border[4];
    int reserved[12];
  } how = {.edge = {edges[sampler->edge[0]], edges[sampler->edge[1]], edges[sampler->edge[2]]},
           .filter = sampler->interpolate != 0,
           .flags = (as_integer ? READ_AS_INTEGER : 0U) |
                    (sampler->normalized_coordinates ? NORMALIZED_COORDINATES : 0U)};
  memcpy(how.border, sampler->border, sizeof how.border);
  int result = CJ_IN_CONTEXT(image->device, cj_cu.cuTexObjectCreate(handle, &where, &how, NULL));
  return cj_driver_check(result, "create the texture",
                         result == CU_INVALID_VALUE
                             ? "A view's memory must be aligned to 512 bytes, and its pitch to 32"
                             : NULL);
}
