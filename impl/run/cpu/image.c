// Textures and surfaces on the CPU, by the rules of the CUDA programming guide's appendix on
// texture fetching.
#include "base/error.h"
#include "run/cpu/check/check.h"
#include "run/cpu/cpu.h"
#include "run/cpu/object.h"
#include "run/cpu/worker.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const cudajit_image *image;
  cudajit_sampler_desc sampler;
} view;

static size_t at_least_one(size_t size) { return size ? size : 1; }

static size_t row_count(const cudajit_image *image) {
  return at_least_one(image->desc.height) * at_least_one(image->desc.depth);
}

cudajit_error *cj_cpu_image_create(cudajit_image *image) {
  enum { LARGEST = 1 << 20 };
  if (image->desc.width > LARGEST || image->desc.height > LARGEST || image->desc.depth > LARGEST)
    return cj_error(CUDAJIT_ERROR_LIMIT, "an image has at most %d texels along an axis", LARGEST);
  image->desc.pitch = image->desc.width * image->texel_bytes;
  image->native = calloc(row_count(image), image->desc.pitch);
  return image->native ? NULL : cj_out_of_memory();
}

static view *view_of(uint64_t handle) {
  return (view *)(uintptr_t)handle; // NOLINT(performance-no-int-to-ptr)
}

static cj_allocations *allocations_for(const cudajit_image *image) {
  return &((cj_cpu *)image->device->state)->allocations;
}

// Under --check, makes sure that the handle is one of ours, and that its texels still exist.
static const view *checked_view(uint64_t handle, const char *what) {
  const view *found = view_of(handle);
  if (!cj_this_worker->checks) return found;
  const cj_region *own = cj_cpu_region((const char *)found);
  if (!own || own->kind != CJ_FOR_VIEW || own->range.start != (const char *)found || own->freed)
    cj_cpu_fail(true, "it uses 0x%llx at %.*s, which is no %s of this device",
                (unsigned long long)handle, CJ_LINE(cj_cpu_caller()), what);
  const cudajit_image_desc *desc = &found->image->desc;
  if (!desc->memory) return found;
  const cj_region *memory = cj_cpu_region(desc->memory);
  size_t rows;
  size_t row;
  size_t bytes;
  if (__builtin_mul_overflow(at_least_one(desc->height) - 1, desc->pitch, &rows) ||
      __builtin_mul_overflow(desc->width, found->image->texel_bytes, &row) ||
      __builtin_add_overflow(rows, row, &bytes) || !memory || memory->freed ||
      !cj_range_holds(memory->range, desc->memory, bytes))
    cj_cpu_fail(
        true,
        "the texture that it uses at %.*s is a view of memory that is too small, was freed, "
        "or is not the device's",
        CJ_LINE(cj_cpu_caller()));
  return found;
}

void cj_cpu_image_destroy(cudajit_image *image) {
  const cj_image_object *objects = (const cj_image_object *)image->objects.data;
  for (size_t i = 0; i < image->objects.size / sizeof *objects; i++)
    cj_allocations_remove(allocations_for(image), view_of(objects[i].handle), CJ_FOR_VIEW, NULL,
                          NULL);
  free(image->native);
}

cudajit_error *cj_cpu_image_transfer(cudajit_image *image, bool upload, void *host, void *stream) {
  (void)stream;
  memcpy(upload ? image->native : host, upload ? host : image->native,
         row_count(image) * image->desc.pitch);
  return NULL;
}

cudajit_error *cj_cpu_image_object(cudajit_image *image, const cudajit_sampler_desc *sampler,
                                   uint64_t *handle) {
  view *made =
      cj_allocations_add(allocations_for(image),
                         (cj_request){sizeof *made, sizeof(void *), CJ_FOR_VIEW, .written = true});
  if (!made) return cj_out_of_memory();
  *made = (view){image, sampler ? *sampler : (cudajit_sampler_desc){0}};
  *handle = (uintptr_t)made;
  return NULL;
}

static char *row_at(const cudajit_image *image, int64_t y, int64_t z) {
  char *first = image->native ? image->native : image->desc.memory;
  return first + ((size_t)z * at_least_one(image->desc.height) + (size_t)y) * image->desc.pitch;
}

static int64_t clamp(int64_t index, int64_t size) {
  return index < 0 ? 0 : index < size ? index : size - 1;
}

// A channel is a float, or an integer that is not normalised.
typedef union {
  float real;
  int32_t whole;
} channel;

static channel decode(const view *from, const char *bytes) {
  union {
    channel word;
    uint16_t u16;
    int16_t i16;
    uint8_t u8;
    int8_t i8;
  } stored = {0};
  const cudajit_image *image = from->image;
  memcpy(&stored, bytes, image->texel_bytes / image->desc.channels);
  uint32_t format = image->desc.format;
  if (format == CUDAJIT_FORMAT_F16) return (channel){cj_float_of_half(stored.u16)};
  const struct {
    int32_t value, most;
  } integers[] = {[CUDAJIT_FORMAT_U8] = {stored.u8, UINT8_MAX},
                  [CUDAJIT_FORMAT_U16] = {stored.u16, UINT16_MAX},
                  [CUDAJIT_FORMAT_I8] = {stored.i8, INT8_MAX},
                  [CUDAJIT_FORMAT_I16] = {stored.i16, INT16_MAX},
                  [CUDAJIT_FORMAT_I32] = {0, 0}};
  if (!integers[format].most) return stored.word;
  if (!from->sampler.normalized_values) return (channel){.whole = integers[format].value};
  float real = (float)integers[format].value / (float)integers[format].most;
  return (channel){real < -1 ? -1 : real};
}

static bool reads_floats(const view *from) {
  return from->image->desc.format <= CUDAJIT_FORMAT_F16 || from->sampler.normalized_values;
}

// The texels around a point: on each axis, the first texel's index and the weight of the next.
typedef struct {
  const view *from;
  unsigned axes;
  int64_t sizes[3], first[3];
  float weights[3]; // the weights of the second texels
  uint32_t edges[3];
  int64_t layer;
} footprint;

// Bit n of `corner` chooses the second texel along axis n.
static void read_corner(const footprint *at, unsigned corner, channel texel[4]) {
  const cudajit_image *image = at->from->image;
  int64_t index[3] = {0, 0, at->layer};
  bool outside = false;
  for (unsigned axis = 0; axis < at->axes; axis++) {
    int64_t size = at->sizes[axis];
    int64_t i = at->first[axis] + (corner >> axis & 1);
    int64_t folded = (i % (2 * size) + 2 * size) % (2 * size);
    outside |= at->edges[axis] == CUDAJIT_EDGE_BORDER && i != clamp(i, size);
    index[axis] = at->edges[axis] == CUDAJIT_EDGE_WRAP     ? folded % size
                  : at->edges[axis] != CUDAJIT_EDGE_MIRROR ? clamp(i, size)
                  : folded < size                          ? folded
                                                           : 2 * size - 1 - folded;
  }
  const char *bytes = row_at(image, index[1], index[2]) + (size_t)index[0] * image->texel_bytes;
  for (size_t i = 0; i < 4; i++) {
    float border = at->from->sampler.border[i];
    if (i >= image->desc.channels) texel[i].whole = 0;
    else if (!outside)
      texel[i] = decode(at->from, bytes + i * image->texel_bytes / image->desc.channels);
    else
      texel[i] = reads_floats(at->from) ? (channel){border} : (channel){.whole = (int32_t)border};
  }
}

static float size_of(float x) { return x < 0 ? -x : x; }

// Turns a direction into coordinates from 0 to 1 on a face, and returns the face.
static int64_t choose_face(channel place[3]) {
  float x = place[0].real;
  float y = place[1].real;
  float z = place[2].real;
  int axis = size_of(z) >= size_of(x) && size_of(z) >= size_of(y) ? 2 : size_of(y) >= size_of(x);
  float major = place[axis].real;
  float sign = major < 0 ? -1.0F : 1.0F;
  const float across[] = {-z * sign, x, x * sign};
  place[0].real = (across[axis] / size_of(major) + 1) / 2;
  place[1].real = ((axis == 1 ? z * sign : -y) / size_of(major) + 1) / 2;
  return 2 * axis + (major < 0);
}

static footprint locate(const view *from, unsigned how, const unsigned given[4], bool between) {
  const cudajit_image_desc *desc = &from->image->desc;
  bool layered = how & CJ_CPU_LAYERED;
  bool cube = how & CJ_CPU_CUBE;
  footprint at = {from, cube ? 2 : how & CJ_CPU_DIMENSIONS,
                  .sizes = {(int64_t)desc->width, (int64_t)at_least_one(desc->height),
                            (int64_t)at_least_one(desc->depth)}};
  channel place[3];
  memcpy(place, given + layered, sizeof place);
  if (layered) at.layer = clamp(given[0], (int64_t)at_least_one(desc->depth / (cube ? 6 : 1)));
  if (cube) at.layer = clamp(6 * at.layer + choose_face(place), at.sizes[2]);
  for (unsigned axis = 0; axis < at.axes; axis++) {
    at.edges[axis] = how & CJ_CPU_BY_INTEGER ? CUDAJIT_EDGE_BORDER
                     : cube                  ? CUDAJIT_EDGE_CLAMP
                                             : from->sampler.edge[axis];
    double scale = from->sampler.normalized_coordinates || cube ? (double)at.sizes[axis] : 1;
    // The hardware keeps 8 bits of the fraction.
    double fixed = how & CJ_CPU_BY_INTEGER
                       ? 256.0 * place[axis].whole
                       : 256 * (place[axis].real * scale) - (between ? 127.5 : 0);
    fixed = fixed > 0x1p50 ? 0x1p50 : fixed < -0x1p50 ? -0x1p50 : fixed == fixed ? fixed : 0;
    int64_t steps = (int64_t)fixed - ((double)(int64_t)fixed > fixed);
    at.weights[axis] = (float)(steps & 255) / 256;
    at.first[axis] = (steps - (steps & 255)) / 256;
  }
  return at;
}

void cj_cpu_texture(unsigned long long texture, unsigned how, const unsigned place[4],
                    unsigned texel[4]) {
  const view *from = checked_view(texture, "texture");
  bool blends = from->sampler.interpolate && !(how & CJ_CPU_BY_INTEGER);
  footprint at = locate(from, how, place, blends || how & CJ_CPU_GATHER);
  channel result[4] = {0};
  channel corner[4];
  if (how & CJ_CPU_GATHER) {
    static const unsigned order[] = {2, 3, 1, 0};
    for (int i = 0; i < 4; i++) {
      read_corner(&at, order[i], corner);
      result[i] = corner[how >> CJ_CPU_CHANNEL_SHIFT & 3];
    }
  } else if (blends) {
    for (unsigned which = 0; which < 1U << at.axes; which++) {
      float weight = 1;
      for (unsigned axis = 0; axis < at.axes; axis++)
        weight *= which >> axis & 1 ? at.weights[axis] : 1 - at.weights[axis];
      read_corner(&at, which, corner);
      for (int i = 0; i < 4 && weight > 0; i++) result[i].real += weight * corner[i].real;
    }
  } else {
    read_corner(&at, 0, result);
  }
  memcpy(texel, result, sizeof result);
}

void cj_cpu_surface(unsigned long long surface, unsigned how, const unsigned place[3], void *texel,
                    unsigned bytes) {
  const cudajit_image *image = checked_view(surface, "surface")->image;
  if (!image->native) cj_cpu_fail(true, "it uses a texture on device memory as a surface");
  bool layered = how & CJ_CPU_LAYERED;
  int64_t index[3] = {0, 0, layered ? place[0] : 0};
  for (unsigned axis = 0; axis < (how & CJ_CPU_DIMENSIONS); axis++)
    index[axis] = (int32_t)place[layered + axis];
  const int64_t sizes[] = {(int64_t)image->desc.pitch - bytes + 1,
                           (int64_t)at_least_one(image->desc.height),
                           (int64_t)at_least_one(image->desc.depth)};
  for (int axis = 0; axis < 3; axis++) {
    if (index[axis] >= 0 && index[axis] < sizes[axis]) continue;
    if (how & CJ_CPU_CLAMP && sizes[axis] > 0) {
      index[axis] = clamp(index[axis], sizes[axis]);
      continue;
    }
    if (!(how & CJ_CPU_ZERO)) cj_cpu_fail(true, "it reaches outside a surface");
    memset(texel, 0, bytes);
    return;
  }
  char *stored = row_at(image, index[1], index[2]) + index[0];
  memcpy(how & CJ_CPU_STORE ? stored : texel, how & CJ_CPU_STORE ? texel : stored, bytes);
}
