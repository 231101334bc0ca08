// Copies rectangles and boxes of bytes, and copies between devices.
#include "base/error.h"
#include "run/graph.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_DESC_SIZE = offsetof(cudajit_region_desc, stream) + sizeof(cudajit_stream *) };

// Fills in the defaults of one side, and checks that the region lies within its memory.
static cudajit_error *check_side(const cudajit_region_desc *region, const char *side,
                                 cudajit_device *device, const void *start, size_t *pitch,
                                 size_t *slice_rows) {
  if (!*pitch) *pitch = region->row_bytes;
  if (!*slice_rows) *slice_rows = region->rows;
  size_t size;
  const char *fault = NULL;
  if (!start) fault = " is NULL";
  else if (*pitch < region->row_bytes) fault = "_pitch is less than row_bytes";
  else if (*slice_rows < region->rows) fault = "_slice_rows is less than rows";
  else if (__builtin_mul_overflow(region->slices - 1, *slice_rows, &size) ||
           __builtin_add_overflow(size, region->rows - 1, &size) ||
           __builtin_mul_overflow(size, *pitch, &size) ||
           __builtin_add_overflow(size, region->row_bytes, &size) || size > PTRDIFF_MAX)
    fault = " has a region that is larger than any memory";
  else if (device && device->backend->overruns(device, start, size))
    fault = " has a region that does not lie within one allocation";
  return fault ? cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "cudajit_copy_region: %s%s", side, fault)
               : NULL;
}

// Makes fewer and longer rows where the rows or slices have no gaps on either side.
static void join_rows(cudajit_region_desc *region) {
  if (region->slices == 1 ||
      (region->to_slice_rows == region->rows && region->from_slice_rows == region->rows)) {
    region->to_slice_rows = region->from_slice_rows = region->rows *= region->slices;
    region->slices = 1;
  }
  bool is_packed = region->to_pitch == region->row_bytes && region->from_pitch == region->row_bytes;
  if (region->slices > 1 || (region->rows > 1 && !is_packed)) return;
  region->to_pitch = region->from_pitch = region->row_bytes *= region->rows;
  region->to_slice_rows = region->from_slice_rows = region->rows = 1;
}

static cudajit_error *copy_each_row(cudajit_device *device, const cudajit_region_desc *region,
                                    void *stream) {
  cj_step step = {CJ_STEP_TRANSFER, .transfer = {.size = region->row_bytes}};
  step.transfer.kind = !region->from_device ? CJ_UPLOAD : region->to_device ? CJ_COPY : CJ_DOWNLOAD;
  for (size_t slice = 0; slice < region->slices; slice++)
    for (size_t row = 0; row < region->rows; row++) {
      step.transfer.to =
          (char *)region->to + (slice * region->to_slice_rows + row) * region->to_pitch;
      step.transfer.from =
          (const char *)region->from + (slice * region->from_slice_rows + row) * region->from_pitch;
      CJ_TRY(cj_queue(device, region->stream, stream, &step));
    }
  return NULL;
}

static cudajit_error *copy_directly(cudajit_device *device, const cudajit_region_desc *region) {
  void *native;
  CJ_TRY(cj_stream_on(device, region->stream, &native));
  CJ_TRY(device->backend->copy_region ? device->backend->copy_region(device, region, native)
                                      : copy_each_row(device, region, native));
  return region->stream ? NULL : device->backend->stream_synchronize(device, NULL);
}

static cudajit_error *copy_through_host(const cudajit_region_desc *region) {
  CJ_TRY(cj_refuse_capture(region->stream, "copy through the host"));
  if (region->stream) CJ_TRY(cudajit_stream_synchronize(region->stream));
  void *packed = malloc(region->row_bytes * region->rows * region->slices);
  if (!packed) return cj_out_of_memory();
  cudajit_region_desc down = *region;
  cudajit_region_desc up = *region;
  up.from = down.to = packed;
  up.from_device = down.to_device = NULL;
  up.from_pitch = down.to_pitch = region->row_bytes;
  up.from_slice_rows = down.to_slice_rows = region->rows;
  up.stream = down.stream = NULL;
  cudajit_error *error = copy_directly(region->from_device, &down);
  if (!error) error = copy_directly(region->to_device, &up);
  free(packed);
  return error;
}

cudajit_error *cudajit_copy_region(const cudajit_region_desc *desc) {
  CJ_REQUIRE(desc);
  cudajit_region_desc own;
  CJ_TRY(cj_read_descriptor("cudajit_region_desc", desc, FIRST_DESC_SIZE, &own, sizeof own));
  cudajit_device *to = own.to_device;
  cudajit_device *from = own.from_device;
  if (!to && !from)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: to_device and from_device are both NULL",
                    __func__);
  if (!own.row_bytes) return NULL;
  if (!own.rows) own.rows = 1;
  if (!own.slices) own.slices = 1;
  CJ_TRY(check_side(&own, "to", to, own.to, &own.to_pitch, &own.to_slice_rows));
  CJ_TRY(check_side(&own, "from", from, own.from, &own.from_pitch, &own.from_slice_rows));
  join_rows(&own);
  if (!to || !from || to == from) return copy_directly(to ? to : from, &own);

  if (to->backend != from->backend || !to->backend->copy_region) return copy_through_host(&own);
  if (!own.stream) CJ_TRY(from->backend->stream_synchronize(from, NULL));
  bool on_source = own.stream && strcmp(own.stream->device->id, from->id) == 0;
  return copy_directly(on_source ? from : to, &own);
}
