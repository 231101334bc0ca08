// The arguments that only OpenCL's kernels have: local memory, images and samplers.
#include "base/error.h"
#include "run/backend.h"

#include <string.h>

cj_cl_image cj_image_for_opencl(const cudajit_image *image) {
  enum { R = 0x10b0, RG = 0x10b2, RGBA = 0x10b5 };
  static const int types[][2] = {[CUDAJIT_FORMAT_F32] = {CJ_CL_F32, CJ_CL_F32},
                                 [CUDAJIT_FORMAT_F16] = {CJ_CL_F16, CJ_CL_F16},
                                 [CUDAJIT_FORMAT_U8] = {CJ_CL_U8, CJ_CL_UNORM8},
                                 [CUDAJIT_FORMAT_U16] = {CJ_CL_U16, CJ_CL_UNORM16},
                                 [CUDAJIT_FORMAT_U32] = {CJ_CL_U32, CJ_CL_U32},
                                 [CUDAJIT_FORMAT_I8] = {CJ_CL_I8, CJ_CL_SNORM8},
                                 [CUDAJIT_FORMAT_I16] = {CJ_CL_I16, CJ_CL_SNORM16},
                                 [CUDAJIT_FORMAT_I32] = {CJ_CL_I32, CJ_CL_I32}};
  const cudajit_image_desc *desc = &image->desc;
  return (cj_cl_image){.memory = desc->memory,
                       .pitch = desc->pitch,
                       .width = (int)desc->width,
                       .height = (int)desc->height,
                       .order = desc->channels == 1   ? R
                                : desc->channels == 2 ? RG
                                                      : RGBA,
                       .type = types[desc->format][(desc->flags & CUDAJIT_IMAGE_NORMALIZED) != 0],
                       .channels = (int)desc->channels,
                       .channel_bytes = (int)(image->texel_bytes / desc->channels)};
}

static cudajit_error *describe_on_device(cudajit_image *image) {
  cj_cl_image described = cj_image_for_opencl(image);
  const cudajit_sampler_desc as_reals = {
      sizeof as_reals,
      .normalized_values = image->desc.format > CUDAJIT_FORMAT_F16 && described.channel_bytes < 4};
  uint64_t handles[3] = {0};
  CJ_TRY(cudajit_image_texture(image, &as_reals, &handles[0]));
  CJ_TRY(cudajit_image_texture(image, NULL, &handles[1]));
  if (!image->desc.memory) CJ_TRY(cudajit_image_surface(image, &handles[2]));
  described.reals = handles[0], described.integers = handles[1], described.surface = handles[2];
  void *memory;
  CJ_TRY(cudajit_alloc(image->device, sizeof described, &memory));
  cudajit_error *error = cudajit_upload(image->device, memory, &described, sizeof described, NULL);
  // Another thread may have stored its own description first.
  if (error || !atomic_compare_exchange_strong(&image->for_opencl, &(void *){NULL}, memory))
    cudajit_error_free(cudajit_free(image->device, memory));
  return error;
}

static cudajit_error *refuse(const cudajit_kernel *kernel, size_t index, const char *why) {
  cj_buffer fault = {0};
  cj_buffer_printf(&fault, ": argument %zu %s", index + 1, why);
  return cj_signature_error(kernel->info, &fault);
}

static cudajit_error *take_image(const cudajit_kernel *kernel, size_t index, cudajit_image *image,
                                 uint64_t *word) {
  const cudajit_device *device = kernel->module->device;
  bool native = device->backend->takes_opencl_arguments;
  if (!image || (native ? image->device != device : strcmp(image->device->id, device->id) != 0))
    return refuse(kernel, index, "is no image of this device's");
  if (!image->desc.height || image->desc.depth ||
      !strstr(kernel->info->params[index]->type, "2d_t"))
    return refuse(kernel, index, "must be an image of two dimensions");
  if (native && !image->native)
    return refuse(kernel, index, "is a view, which OpenCL does not have");
  if (!native && !image->for_opencl) CJ_TRY(describe_on_device(image));
  *word = (uintptr_t)(native ? image->native : atomic_load(&image->for_opencl));
  return NULL;
}

static cudajit_error *take_sampler(const cudajit_kernel *kernel, size_t index,
                                   const cudajit_sampler_desc *given, uint64_t *word) {
  static const unsigned edges[] = {CJ_CL_CLAMP_TO_EDGE, CJ_CL_BORDER, CJ_CL_REPEAT, CJ_CL_MIRROR};
  cudajit_sampler_desc sampler;
  CJ_TRY(cj_read_sampler(given, &sampler));
  bool coloured = false;
  for (int i = 0; i < 4; i++) coloured |= sampler.border[i] != 0;
  if (sampler.edge[0] != sampler.edge[1] || coloured)
    return refuse(kernel, index, "must have one kind of edge for both axes, and a border of zeros");
  *word = edges[sampler.edge[0]] | (sampler.normalized_coordinates ? CJ_CL_NORMALIZED : 0) |
          (sampler.interpolate ? CJ_CL_LINEAR : CJ_CL_NEAREST_TEXEL);
  return NULL;
}

cudajit_error *cj_take_opencl_argument(const cudajit_kernel *kernel, size_t index,
                                       const void *given, size_t *shared_bytes, uint64_t *word) {
  union {
    size_t bytes;
    cudajit_image *image;
    const cudajit_sampler_desc *sampler;
  } value;
  memcpy(&value, given, sizeof value);
  cudajit_kind kind = kernel->info->params[index]->kind;
  if (kind == CUDAJIT_KIND_IMAGE) return take_image(kernel, index, value.image, word);
  if (kind == CUDAJIT_KIND_SAMPLER) return take_sampler(kernel, index, value.sampler, word);
  if (value.bytes > UINT32_MAX || *shared_bytes > UINT32_MAX)
    return refuse(kernel, index, "asks for more local memory than any device has");
  size_t offset =
      (*shared_bytes + CJ_LOCAL_ALIGNMENT - 1) / CJ_LOCAL_ALIGNMENT * CJ_LOCAL_ALIGNMENT;
  *shared_bytes = offset + value.bytes;
  *word = kernel->module->device->backend->takes_opencl_arguments ? value.bytes : offset;
  return NULL;
}
