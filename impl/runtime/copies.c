// Copies and fills plain memory and symbols.
#include "runtime.h"

#include <string.h>

// What we know of a pointer counts for more than the kind that the program gives, as in CUDA.
cj_rt_device *cj_rt_side(cj_rt_device *current, const void *pointer, cudaMemcpyKind kind,
                         bool is_target) {
  cj_rt_memory known = cj_rt_find_memory(pointer);
  if (known.type) return known.type == cudaMemoryTypeHost ? NULL : known.device;
  cudaMemcpyKind one_way = is_target ? cudaMemcpyHostToDevice : cudaMemcpyDeviceToHost;
  return kind == one_way || kind == cudaMemcpyDeviceToDevice ? current : NULL;
}

static void copy_on_host(void *context) {
  const cudajit_region_desc *region = context;
  for (size_t slice = 0; slice < region->slices; slice++)
    for (size_t row = 0; row < region->rows; row++)
      memmove((char *)region->to + (slice * region->to_slice_rows + row) * region->to_pitch,
              (const char *)region->from +
                  (slice * region->from_slice_rows + row) * region->from_pitch,
              region->row_bytes);
}

// The region has all of its sizes. If `waits` is set, the host may use its memory afterwards.
static cudaError_t copy(cudajit_region_desc region, cudaMemcpyKind kind, cudaStream_t stream,
                        bool waits) {
  if (kind > cudaMemcpyDefault)
    return cj_rt_fail(cudaErrorInvalidMemcpyDirection, "%u", (unsigned)kind);
  cj_rt_device *device;
  CJ_RT_TRY(cj_rt_stream(stream, &device, &region.stream));
  if (!region.row_bytes || !region.rows || !region.slices) return cudaSuccess;
  CJ_RT_REQUIRE(region.to && region.from);
  if (region.row_bytes > region.to_pitch || region.row_bytes > region.from_pitch)
    return cj_rt_fail(cudaErrorInvalidPitchValue, "a row of %zu bytes exceeds the pitch",
                      region.row_bytes);
  cj_rt_device *to = cj_rt_side(device, region.to, kind, true);
  cj_rt_device *from = cj_rt_side(device, region.from, kind, false);
  if (!to && !from && cj_rt_is_capturing(stream))
    return cj_rt_call_later(stream, copy_on_host, &region, sizeof region);
  if (!to && !from) {
    CJ_RT_TRY(cudaStreamSynchronize(stream));
    copy_on_host(&region);
    return cudaSuccess;
  }
  region.struct_size = sizeof region;
  region.to_device = to ? to->device : NULL;
  region.from_device = from ? from->device : NULL;
  // The stream's device does the copy if it has neither side, since all GPUs share their addresses.
  if (to != device && from != device)
    *(to ? &region.to_device : &region.from_device) = device->device;
  CJ_RT_TRY(cj_rt_check(device, cudajit_copy_region(&region)));
  bool host_sees_nothing = to && from &&
                           cj_rt_find_memory(region.to).type == cudaMemoryTypeDevice &&
                           cj_rt_find_memory(region.from).type == cudaMemoryTypeDevice;
  return waits && !host_sees_nothing ? cudaStreamSynchronize(stream) : cudaSuccess;
}

static cudajit_region_desc rectangle(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                     size_t row_bytes, size_t rows) {
  return (cudajit_region_desc){.to = to,
                               .from = from,
                               .row_bytes = row_bytes,
                               .rows = rows,
                               .slices = 1,
                               .to_pitch = to_pitch,
                               .from_pitch = from_pitch};
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
  return copy(rectangle(to, size, from, size, size, 1), kind, NULL, true);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy(rectangle(to, size, from, size, size, 1), kind, stream, false);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t size, cudaStream_t stream) {
  if (!cj_rt_device_at(to_device) || !cj_rt_device_at(from_device)) return cudaPeekAtLastError();
  return cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, stream);
}

// This copy is ordered with all work on both devices.
cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t size) {
  cj_rt_device *both[] = {cj_rt_device_at(to_device), cj_rt_device_at(from_device)};
  if (!both[0] || !both[1]) return cudaPeekAtLastError();
  for (int i = 0; i < 2; i++)
    CJ_RT_TRY(cj_rt_check(both[i], cudajit_device_synchronize(both[i]->device)));
  CJ_RT_TRY(cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, NULL));
  return cudaStreamSynchronize(NULL);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t row_bytes, size_t rows, cudaMemcpyKind kind) {
  return copy(rectangle(to, to_pitch, from, from_pitch, row_bytes, rows), kind, NULL, true);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t row_bytes, size_t rows, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy(rectangle(to, to_pitch, from, from_pitch, row_bytes, rows), kind, stream, false);
}

static char *address_in(cudaPitchedPtr memory, cudaPos place) {
  return (char *)memory.ptr + (place.z * memory.ysize + place.y) * memory.pitch + place.x;
}

static cudajit_region_desc region_of(const cudaMemcpy3DParms *box) {
  bool is_flat = box->extent.depth == 1;
  return (cudajit_region_desc){.struct_size = sizeof(cudajit_region_desc),
                               .to = address_in(box->dstPtr, box->dstPos),
                               .from = address_in(box->srcPtr, box->srcPos),
                               .row_bytes = box->extent.width,
                               .rows = box->extent.height,
                               .slices = box->extent.depth,
                               .to_pitch = box->dstPtr.pitch,
                               .from_pitch = box->srcPtr.pitch,
                               .to_slice_rows = is_flat ? 0 : box->dstPtr.ysize,
                               .from_slice_rows = is_flat ? 0 : box->srcPtr.ysize};
}

static cudaError_t copy_box(const cudaMemcpy3DParms *box, cudaStream_t stream, bool waits) {
  CJ_RT_REQUIRE(box && !box->srcArray != !box->srcPtr.ptr && !box->dstArray != !box->dstPtr.ptr);
  if (box->srcArray || box->dstArray) return cj_rt_copy_with_array(box, stream);
  return copy(region_of(box), box->kind, stream, waits);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) { return copy_box(copy, NULL, true); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  return copy_box(copy, stream, false);
}

// ---- Fills

static cudaError_t fill(cudaPitchedPtr to, int byte, cudaExtent extent, cudaStream_t stream) {
  cj_rt_device *device;
  cudajit_stream *own;
  CJ_RT_TRY(cj_rt_stream(stream, &device, &own));
  CJ_RT_REQUIRE(extent.width <= to.pitch);
  size_t rows = extent.width == to.pitch ? extent.height : 1; // that one fill covers
  for (size_t z = 0; z < extent.depth; z++)
    for (size_t y = 0; y < extent.height; y += rows)
      CJ_RT_TRY(
          cj_rt_check(device, cudajit_fill(device->device, address_in(to, make_cudaPos(0, y, z)),
                                           (uint8_t)byte, extent.width * rows, own)));
  return cudaSuccess;
}

// The host may read pinned or managed memory as soon as the call returns.
static cudaError_t wait_unless_private(cudaError_t error, const void *memory) {
  return error || cj_rt_find_memory(memory).type == cudaMemoryTypeDevice
             ? error
             : cudaStreamSynchronize(NULL);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int byte, cudaExtent extent, cudaStream_t stream) {
  return fill(to, byte, extent, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int byte, cudaExtent extent) {
  return wait_unless_private(fill(to, byte, extent, NULL), to.ptr);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t row_bytes, size_t rows,
                              cudaStream_t stream) {
  return fill(make_cudaPitchedPtr(to, pitch, row_bytes, rows), byte,
              make_cudaExtent(row_bytes, rows, 1), stream);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t row_bytes, size_t rows) {
  return wait_unless_private(cudaMemset2DAsync(to, pitch, byte, row_bytes, rows, NULL), to);
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream) {
  return cudaMemset2DAsync(to, size, byte, size, 1, stream);
}

cudaError_t cudaMemset(void *to, int byte, size_t size) {
  return cudaMemset2D(to, size, byte, size, 1);
}

// ---- Symbols

static cudaError_t locate(const void *symbol, size_t offset, size_t size, char **memory) {
  CJ_RT_CURRENT(device);
  size_t whole;
  CJ_RT_TRY(cj_rt_find_symbol(device, symbol, memory, &whole));
  if (offset > whole || size > whole - offset)
    return cj_rt_fail(cudaErrorInvalidValue,
                      "%zu bytes at offset %zu do not fit a variable of %zu bytes", size, offset,
                      whole);
  *memory += offset;
  return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **memory, const void *symbol) {
  CJ_RT_REQUIRE(memory);
  return locate(symbol, 0, 0, (char **)memory);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  CJ_RT_REQUIRE(size);
  CJ_RT_CURRENT(device);
  return cj_rt_find_symbol(device, symbol, &(char *){NULL}, size);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  char *to = NULL;
  CJ_RT_TRY(locate(symbol, offset, size, &to));
  return cudaMemcpy(to, from, size, kind);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  char *from = NULL;
  CJ_RT_TRY(locate(symbol, offset, size, &from));
  return cudaMemcpy(to, from, size, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  char *to = NULL;
  CJ_RT_TRY(locate(symbol, offset, size, &to));
  return cudaMemcpyAsync(to, from, size, kind, stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  char *from = NULL;
  CJ_RT_TRY(locate(symbol, offset, size, &from));
  return cudaMemcpyAsync(to, from, size, kind, stream);
}
