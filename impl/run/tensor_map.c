// Checks the description of a tensor map, because the driver does not say what is wrong with one.
#include "base/error.h"
#include "run/backend.h"

enum {
  FIRST_DESC_SIZE = offsetof(cudajit_tensor_desc, fill_with_nan) + sizeof(uint32_t),
  MOST_DIMENSIONS = 5,
  ALIGNMENT = 16
};

static bool is_zero_or_power(uint32_t value, uint32_t least, uint32_t most) {
  return !value || (value >= least && value <= most && !(value & (value - 1)));
}

static bool is_float(uint32_t format) {
  return format == CUDAJIT_FORMAT_F32 || format == CUDAJIT_FORMAT_F16 ||
         format == CUDAJIT_FORMAT_BF16 || format == CUDAJIT_FORMAT_F64;
}

// Fills in the defaults too. `span` receives the bytes from the first element to the end of the
// last.
static const char *fault_in_dimensions(cudajit_tensor_desc *desc, unsigned rank, size_t *span) {
  uint64_t pitch = *span = cj_element_bytes(desc->format);
  for (unsigned i = 0; i < MOST_DIMENSIONS; i++) {
    if (i >= rank) {
      if (desc->size[i]) return "a size of 0 comes before another size";
      continue;
    }
    if (!desc->box[i]) desc->box[i] = 1;
    if (!desc->step[i]) desc->step[i] = 1;
    if (desc->size[i] > UINT64_C(1) << 32) return "a size is more than 2^32";
    if (desc->box[i] > 256) return "a side of the box is more than 256";
    if (desc->step[i] > (i ? 8 : 1)) return "a step is more than 8, or step[0] is not 1";
    if (i) {
      if (desc->pitch[i - 1]) pitch = desc->pitch[i - 1];
      else if (__builtin_mul_overflow(pitch, desc->size[i - 1], &pitch)) pitch = UINT64_MAX;
      if (pitch % ALIGNMENT || pitch >> 40) return "a pitch is no multiple of 16 below 2^40";
      desc->pitch[i - 1] = pitch;
    }
    size_t more;
    if (__builtin_mul_overflow(desc->size[i] - 1, pitch, &more) ||
        __builtin_add_overflow(*span, more, span))
      return "the array is larger than any memory";
  }
  return NULL;
}

static const char *fault_in(cudajit_device *device, cudajit_tensor_desc *desc, unsigned rank) {
  if (desc->format > CUDAJIT_FORMAT_I64) return "format is no cudajit_format";
  if (!desc->memory || (uintptr_t)desc->memory % ALIGNMENT)
    return "memory must be aligned to 16 bytes, and not NULL";
  if (!rank) return "size[0] is 0";
  size_t span;
  const char *fault = fault_in_dimensions(desc, rank, &span);
  if (fault) return fault;
  size_t row_bytes = desc->box[0] * cj_element_bytes(desc->format);
  if (row_bytes % ALIGNMENT) return "a row of the box must have a multiple of 16 bytes";
  if (!is_zero_or_power(desc->swizzle_bytes, 32, 128))
    return "swizzle_bytes must be 0, 32, 64 or 128";
  if (desc->swizzle_bytes && row_bytes > desc->swizzle_bytes)
    return "a row of the box has more bytes than swizzle_bytes";
  if (!is_zero_or_power(desc->prefetch_bytes, 64, 256))
    return "prefetch_bytes must be 0, 64, 128 or 256";
  if (desc->fill_with_nan && !is_float(desc->format)) return "integers have no NaN";
  if (device->backend->overruns(device, desc->memory, span))
    return "the array does not lie within one allocation";
  return NULL;
}

cudajit_error *cudajit_tensor_map(cudajit_device *device, const cudajit_tensor_desc *desc,
                                  void *map) {
  CJ_REQUIRE(device);
  CJ_REQUIRE(desc);
  CJ_REQUIRE(map);
  cudajit_tensor_desc own;
  CJ_TRY(cj_read_descriptor("cudajit_tensor_desc", desc, FIRST_DESC_SIZE, &own, sizeof own));
  if (!device->backend->tensor_map || device->info.compute_major < 9)
    return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "%s has no tensor maps; they need sm_90",
                    device->name);
  unsigned rank = 0;
  while (rank < MOST_DIMENSIONS && own.size[rank]) rank++;
  const char *fault = fault_in(device, &own, rank);
  if (fault) return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: %s", __func__, fault);
  return device->backend->tensor_map(device, &own, rank, map);
}
