// Memory and images on an OpenCL device. Without shared virtual memory, a buffer has no address, so
// we reserve an inaccessible range of host addresses to stand for it.
#include "base/os/mapping.h"
#include "run/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 256 };

// How many allocations start at or before the address.
static size_t count_up_to(const cj_opencl *cl, const void *address) {
  const cj_opencl_memory *all = (const cj_opencl_memory *)cl->memory.data;
  size_t low = 0;
  for (size_t high = cl->memory.size / sizeof *all; low < high;)
    if ((uintptr_t)all[(low + high) / 2].start <= (uintptr_t)address) low = (low + high) / 2 + 1;
    else high = (low + high) / 2;
  return low;
}

const cj_opencl_memory *cj_opencl_find(const cj_opencl *cl, const void *address, size_t size) {
  size_t before = count_up_to(cl, address);
  if (!before) return NULL;
  const cj_opencl_memory *found = (const cj_opencl_memory *)cl->memory.data + before - 1;
  size_t offset = (uintptr_t)address - (uintptr_t)found->start;
  return offset <= found->size && size <= found->size - offset ? found : NULL;
}

static void give_back(const cj_opencl *cl, cj_opencl_memory memory) {
  if (memory.buffer) cj_cl.clReleaseMemObject(memory.buffer);
  if (cl->svm) {
    cj_cl.clFinish(cl->queue); // unlike a buffer's release, clSVMFree does not wait
    cj_cl.clSVMFree(cl->context, memory.start);
    return;
  }
  if (memory.start) cj_pages_free(memory.start, memory.size + 1);
}

static bool is_plain_host_memory(const cj_opencl *cl, bool pinned) {
  return pinned && !(cl->svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER);
}

cudajit_error *cj_opencl_alloc(cudajit_device *device, cj_memory_kind kind, size_t size,
                               void **memory) {
  cj_opencl *cl = device->state;
  CJ_TRY(cj_opencl_usable());
  bool pinned = kind != CJ_DEVICE_MEMORY;
  if (kind == CJ_MANAGED_MEMORY && is_plain_host_memory(cl, true))
    return cj_error(CUDAJIT_ERROR_UNSUPPORTED,
                    "%s has no fine-grained shared virtual memory, which managed memory needs",
                    device->name);
  if (is_plain_host_memory(cl, pinned))
    return (*memory = cj_aligned_allocate(size, ALIGNMENT)) ? NULL : cj_out_of_memory();
  cj_opencl_memory made = {.size = size};
  int result = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (cl->svm) {
    made.start = cj_cl.clSVMAlloc(
        cl->context, CL_MEM_READ_WRITE | (pinned ? CL_MEM_SVM_FINE_GRAIN_BUFFER : 0), size, 0);
    // NVIDIA's platform copies to and from the host faster through a buffer.
    if (made.start && !pinned)
      made.buffer = cj_cl.clCreateBuffer(cl->context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, size,
                                         made.start, NULL);
  } else if ((made.buffer =
                  cj_cl.clCreateBuffer(cl->context, CL_MEM_READ_WRITE, size, NULL, &result))) {
    made.start = cj_pages_reserve(size + 1);
  }
  if (!made.start && !made.buffer) return cj_opencl_check(result, "allocate the memory");

  cj_mutex_lock(&cl->lock);
  size_t at = count_up_to(cl, made.start) * sizeof made;
  bool kept = made.start && cj_buffer_grow(&cl->memory, sizeof made);
  cl->memory.failed = false;
  if (kept) {
    memmove(cl->memory.data + at + sizeof made, cl->memory.data + at,
            cl->memory.size - at - sizeof made);
    memcpy(cl->memory.data + at, &made, sizeof made);
    *memory = made.start;
  }
  cj_mutex_unlock(&cl->lock);
  if (!kept) give_back(cl, made);
  return kept ? NULL : cj_out_of_memory();
}

cudajit_error *cj_opencl_free(cudajit_device *device, bool pinned, void *memory) {
  cj_opencl *cl = device->state;
  CJ_TRY(cj_opencl_usable());
  if (is_plain_host_memory(cl, pinned)) return cj_aligned_free(memory), NULL;
  cj_mutex_lock(&cl->lock);
  const cj_opencl_memory *found = cj_opencl_find(cl, memory, 0);
  cj_opencl_memory taken = found && found->start == memory ? *found : (cj_opencl_memory){0};
  if (taken.start) {
    cl->memory.size -= sizeof taken;
    memmove((void *)found, found + 1, cl->memory.size - (size_t)((char *)found - cl->memory.data));
  }
  cj_mutex_unlock(&cl->lock);
  if (!taken.start)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "cannot free %p, which this device did not allocate", memory);
  give_back(cl, taken);
  return NULL;
}

bool cj_opencl_overruns(cudajit_device *device, const void *memory, size_t size) {
  cj_opencl *cl = device->state;
  if (!cj_opencl_may_call()) return false;
  cj_mutex_lock(&cl->lock);
  bool overruns = cj_opencl_find(cl, memory, 0) && !cj_opencl_find(cl, memory, size);
  cj_mutex_unlock(&cl->lock);
  return overruns;
}

typedef struct {
  void *buffer;
  size_t offset;
} place;

static cudajit_error *locate(cj_opencl *cl, const char *address, size_t size, place *at) {
  cj_mutex_lock(&cl->lock);
  const cj_opencl_memory *found = cj_opencl_find(cl, address, size);
  if (found) *at = (place){found->buffer, (size_t)(address - found->start)};
  cj_mutex_unlock(&cl->lock);
  return found ? NULL
               : cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                          "%zu bytes at %p do not lie within one allocation of the device's", size,
                          (const void *)address);
}

// When a copy returns, the caller may reuse or free the host buffer. CUDA behaves the same for
// memory that is not pinned.
static int enqueue(const cj_opencl *cl, const cj_transfer *what, place to, place from) {
  void *queue = cl->queue;
  size_t size = what->size;
  if (cl->svm && what->kind == CJ_FILL)
    return cj_cl.clEnqueueSVMMemFill(queue, what->to, &what->byte, 1, size, 0, NULL, NULL);
  if (cl->svm && (what->kind == CJ_COPY || !(to.buffer || from.buffer)))
    return cj_cl.clEnqueueSVMMemcpy(queue, what->kind != CJ_COPY, what->to, what->from, size, 0,
                                    NULL, NULL);
  if (what->kind == CJ_UPLOAD)
    return cj_cl.clEnqueueWriteBuffer(queue, to.buffer, true, to.offset, size, what->from, 0, NULL,
                                      NULL);
  if (what->kind == CJ_DOWNLOAD)
    return cj_cl.clEnqueueReadBuffer(queue, from.buffer, true, from.offset, size, what->to, 0, NULL,
                                     NULL);
  if (what->kind == CJ_COPY)
    return cj_cl.clEnqueueCopyBuffer(queue, from.buffer, to.buffer, from.offset, to.offset, size, 0,
                                     NULL, NULL);
  return cj_cl.clEnqueueFillBuffer(queue, to.buffer, &what->byte, 1, to.offset, size, 0, NULL,
                                   NULL);
}

cudajit_error *cj_opencl_transfer(cudajit_device *device, const cj_transfer *what, void *stream) {
  (void)stream;
  cj_opencl *cl = device->state;
  place to = {0};
  place from = {0};
  CJ_TRY(cj_opencl_usable());
  if (what->kind != CJ_DOWNLOAD) CJ_TRY(locate(cl, what->to, what->size, &to));
  if (what->kind == CJ_DOWNLOAD || what->kind == CJ_COPY)
    CJ_TRY(locate(cl, what->from, what->size, &from));
  bool blocks = what->kind == CJ_UPLOAD || what->kind == CJ_DOWNLOAD;
  if (!blocks) cj_mutex_lock(&cl->lock);
  int result = enqueue(cl, what, to, from);
  if (!blocks) cj_mutex_unlock(&cl->lock);
  return cj_opencl_check(result, "copy the memory");
}

cudajit_error *cj_opencl_image_create(cudajit_image *image) {
  const cj_opencl *cl = image->device->state;
  CJ_TRY(cj_opencl_usable());
  if (!image->desc.height || image->desc.depth)
    return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "an image on an OpenCL device has two dimensions");
  cj_cl_image described = cj_image_for_opencl(image);
  const int format[] = {described.order, described.type};
  const struct {
    unsigned type;
    size_t sizes[6];
    unsigned levels, samples;
    void *buffer;
  } layout = {CL_MEM_OBJECT_IMAGE2D, {image->desc.width, image->desc.height}, 0, 0, NULL};
  int result = 0;
  image->native =
      cj_cl.clCreateImage(cl->context, CL_MEM_READ_WRITE, format, &layout, NULL, &result);
  return cj_opencl_check(result, "create the image");
}

void cj_opencl_image_destroy(cudajit_image *image) {
  if (image->native && cj_opencl_may_call()) cj_cl.clReleaseMemObject(image->native);
}

cudajit_error *cj_opencl_image_transfer(cudajit_image *image, bool upload, void *host,
                                        void *stream) {
  (void)stream;
  const cj_opencl *cl = image->device->state;
  const size_t origin[3] = {0};
  const size_t region[] = {image->desc.width, image->desc.height, 1};
  CJ_TRY(cj_opencl_usable());
  return cj_opencl_check((upload ? cj_cl.clEnqueueWriteImage
                                 : cj_cl.clEnqueueReadImage)(cl->queue, image->native, true, origin,
                                                             region, 0, 0, host, 0, NULL, NULL),
                         "copy the image");
}
