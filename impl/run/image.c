// Images, and the textures and surfaces on them.
#include "base/error.h"
#include "run/graph.h"

#include <stdlib.h>

enum {
  FIRST_IMAGE_DESC_SIZE = offsetof(cudajit_image_desc, flags) + sizeof(uint64_t),
  FIRST_SAMPLER_DESC_SIZE = offsetof(cudajit_sampler_desc, border) + sizeof(float[4])
};

size_t cj_element_bytes(uint32_t format) {
  static const unsigned char bytes[] = {4, 2, 1, 2, 4, 1, 2, 4, 2, 8, 8, 8};
  return bytes[format];
}

static const char *fault_in(const cudajit_image_desc *desc) {
  bool layered = desc->flags & CUDAJIT_IMAGE_LAYERED;
  if (desc->format > CUDAJIT_FORMAT_I32) return "format is no cudajit_format for images";
  if (desc->channels == 3 || desc->channels > 4) return "channels must be 1, 2 or 4";
  if (desc->flags >= (uint64_t)2 * CUDAJIT_IMAGE_NORMALIZED) return "flags has an unknown bit";
  if (!desc->width) return "width is 0";
  if (desc->depth && !desc->height && !layered) return "there is a depth but no height";
  if (layered && !desc->depth) return "depth must count the layers";
  if ((desc->flags & CUDAJIT_IMAGE_CUBEMAP) &&
      (desc->width != desc->height || !desc->depth || desc->depth % 6))
    return "a cubemap is square, and its depth is a multiple of 6";
  if (desc->memory && (desc->depth || desc->flags % CUDAJIT_IMAGE_NORMALIZED))
    return "a view of memory has no depth, layers or faces, and cannot gather";
  return NULL;
}

static cudajit_error *check_view(cudajit_device *device, const cudajit_image_desc *view,
                                 size_t row_bytes) {
  if (view->height && view->pitch < row_bytes)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "cudajit_image_create: pitch is %zu, and a row has %zu bytes", view->pitch,
                    row_bytes);
  size_t size; // the last row needs no padding
  if (__builtin_mul_overflow(view->height ? view->height - 1 : 0, view->pitch, &size) ||
      __builtin_add_overflow(size, row_bytes, &size) || size > PTRDIFF_MAX)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "cudajit_image_create: the view is larger than any memory");
  if (device->backend->overruns && device->backend->overruns(device, view->memory, size))
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "cudajit_image_create: the view's %zu bytes do not lie within one allocation",
                    size);
  return NULL;
}

cudajit_error *cudajit_image_create(cudajit_device *device, const cudajit_image_desc *desc,
                                    cudajit_image **image) {
  CJ_RESULT(image);
  CJ_REQUIRE(device);
  CJ_REQUIRE(desc);
  cudajit_image_desc own;
  CJ_TRY(cj_read_descriptor("cudajit_image_desc", desc, FIRST_IMAGE_DESC_SIZE, &own, sizeof own));
  const char *fault = fault_in(&own);
  if (fault) return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: %s", __func__, fault);
  if (!own.channels) own.channels = 1;
  size_t texel_bytes = cj_element_bytes(own.format) * own.channels;
  size_t row_bytes;
  if (__builtin_mul_overflow(own.width, texel_bytes, &row_bytes))
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: a row is larger than any memory",
                    __func__);
  if (!own.pitch) own.pitch = row_bytes;
  if (own.memory) CJ_TRY(check_view(device, &own, row_bytes));

  cudajit_image *made = calloc(1, sizeof *made);
  if (!made) return cj_out_of_memory();
  made->device = cj_device_retain(device);
  made->desc = own;
  made->texel_bytes = texel_bytes;
  cudajit_error *error = own.memory ? NULL : device->backend->image_create(made);
  if (error) cudajit_image_release(made);
  else *image = made;
  return error;
}

static cudajit_error *need_storage(const cudajit_image *image) {
  if (!image->desc.memory) return NULL;
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                  "the image is a view of device memory; read and write that memory instead");
}

static cudajit_error *transfer(cudajit_image *image, bool upload, void *host,
                               cudajit_stream *stream) {
  CJ_TRY(need_storage(image));
  CJ_TRY(cj_refuse_capture(stream, "copy an image"));
  cudajit_device *device = image->device;
  void *native;
  CJ_TRY(cj_stream_on(device, stream, &native));
  CJ_TRY(device->backend->image_transfer(image, upload, host, native));
  return stream ? NULL : device->backend->stream_synchronize(device, NULL);
}

cudajit_error *cudajit_image_upload(cudajit_image *image, const void *from,
                                    cudajit_stream *stream) {
  CJ_REQUIRE(image);
  CJ_REQUIRE(from);
  return transfer(image, true, (void *)from, stream);
}

cudajit_error *cudajit_image_download(cudajit_image *image, void *to, cudajit_stream *stream) {
  CJ_REQUIRE(image);
  CJ_REQUIRE(to);
  return transfer(image, false, to, stream);
}

// If a fork caught the list in the middle of a change, its objects stay valid but are never freed.
static void take_lock(cudajit_image *image) {
  if (cj_lock_take(&image->lock)) image->objects = (cj_buffer){0};
}

static cudajit_error *add_object(cudajit_image *image, const cudajit_sampler_desc *sampler,
                                 uint64_t *handle) {
  take_lock(image);
  cj_image_object *object = cj_buffer_grow(&image->objects, sizeof *object);
  image->objects.failed = false; // a later call may find memory again
  cudajit_error *error =
      object ? image->device->backend->image_object(image, sampler, handle) : cj_out_of_memory();
  if (object && error) image->objects.size -= sizeof *object;
  else if (object) *object = (cj_image_object){*handle, !sampler};
  cj_lock_give(&image->lock);
  return error;
}

cudajit_error *cj_read_sampler(const cudajit_sampler_desc *given, cudajit_sampler_desc *sampler) {
  *sampler = (cudajit_sampler_desc){0};
  if (given)
    CJ_TRY(cj_read_descriptor("cudajit_sampler_desc", given, FIRST_SAMPLER_DESC_SIZE, sampler,
                              sizeof *sampler));
  for (int axis = 0; axis < 3; axis++)
    if (sampler->edge[axis] >
        (sampler->normalized_coordinates ? CUDAJIT_EDGE_MIRROR : CUDAJIT_EDGE_BORDER))
      return cj_error(
          CUDAJIT_ERROR_INVALID_ARGUMENT,
          "edge[%d] must be clamp or border, or with normalized_coordinates wrap or mirror", axis);
  return NULL;
}

cudajit_error *cudajit_image_texture(cudajit_image *image, const cudajit_sampler_desc *sampler,
                                     uint64_t *texture) {
  CJ_RESULT(texture);
  CJ_REQUIRE(image);
  cudajit_sampler_desc own;
  CJ_TRY(cj_read_sampler(sampler, &own));
  bool integers = image->desc.format > CUDAJIT_FORMAT_F16;
  if (own.normalized_values && (!integers || image->texel_bytes / image->desc.channels > 2))
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "normalized_values needs 8- or 16-bit integers");
  if (own.interpolate && integers && !own.normalized_values)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "integers are interpolated only with normalized_values");
  return add_object(image, &own, texture);
}

cudajit_error *cudajit_image_surface(cudajit_image *image, uint64_t *surface) {
  CJ_RESULT(surface);
  CJ_REQUIRE(image);
  CJ_TRY(need_storage(image));
  return add_object(image, NULL, surface);
}

void cudajit_image_release(cudajit_image *image) {
  if (!image) return;
  take_lock(image);
  if (image->for_opencl)
    cudajit_error_free(image->device->backend->free(image->device, false, image->for_opencl));
  image->device->backend->image_destroy(image);
  cj_buffer_free(&image->objects);
  cudajit_device_release(image->device);
  free(image);
}
