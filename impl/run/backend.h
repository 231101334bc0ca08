// The handles of the run-time API, and what a kind of device has to provide. Arguments have been
// checked before a back end sees them.
#ifndef CJ_BACKEND_H
#define CJ_BACKEND_H

#include "base/os/thread.h"
#include "embedded_headers/opencl/abi.h"
#include "program/program.h"

typedef struct cj_backend cj_backend;

struct cudajit_device {
  const cj_backend *backend;
  atomic_size_t references;
  cudajit_device_info info;
  char id[32], name[256], target[CJ_TARGET_NAME_SIZE];
  void *state; // owned by the back end
};

// A reference to the graph whose capture a stream or an event is part of. See run/graph.h.
typedef struct {
  cj_lock lock;
  _Atomic(cudajit_graph *) graph;
} cj_capture;

struct cudajit_stream {
  cudajit_device *device;
  void *native;
  bool borrowed;
  cj_capture capture;
};

struct cudajit_event {
  cudajit_device *device;
  void *native;
  cj_capture capture;
};

typedef struct {
  uint64_t handle;
  bool surface;
} cj_image_object;

struct cudajit_image {
  cudajit_device *device;
  cudajit_image_desc desc; // with the defaults filled in
  size_t texel_bytes;
  void *native; // NULL if the image is a view of device memory
  cj_lock lock;
  cj_buffer objects;          // the textures and surfaces, as cj_image_object values
  _Atomic(void *) for_opencl; // a cj_cl_image in device memory, made on first use
};

struct cudajit_kernel {
  cudajit_module *module;
  const cudajit_kernel_info *info;
  void *native; // NULL until first asked for
  bool is_open; // set last, under the module's lock
  bool has_opencl_arguments;
  cudajit_kernel_usage usage;
  // A size of block that the kernel surely runs with, or 0 if that is `usage.max_threads`.
  uint32_t safe_threads;
  // The limit on dynamic shared memory. It is raised under the module's lock.
  atomic_size_t allowed_shared_bytes;
};

struct cudajit_module {
  cudajit_device *device;
  atomic_size_t references;
  cudajit_program *program;
  void *native;
  char *log; // NULL, or from malloc
  cj_lock lock;
  cudajit_kernel kernels[]; // in the program's order
};

typedef struct {
  enum { CJ_UPLOAD, CJ_DOWNLOAD, CJ_COPY, CJ_FILL } kind;
  void *to;
  const void *from;
  uint8_t byte;
  size_t size;
} cj_transfer;

typedef enum { CJ_DEVICE_MEMORY, CJ_PINNED_MEMORY, CJ_MANAGED_MEMORY } cj_memory_kind;

// A NULL stream is the default stream.
struct cj_backend {
  const char *kind;
  // If this is set, a __local argument arrives as its size, and an image as its `native` handle. A
  // sampler always arrives as its bits.
  bool takes_opencl_arguments;

  // Returns an error if there is no device.
  cudajit_error *(*count)(size_t *count);
  // Fills in the device's name, target and state, and the numbers in its info.
  cudajit_error *(*open)(cudajit_device *device, size_t index);
  void (*close)(cudajit_device *device);
  cudajit_error *(*synchronize)(cudajit_device *device);
  cudajit_error *(*native)(cudajit_device *device, void **native);
  cudajit_error *(*unused_memory)(cudajit_device *device, uint64_t *bytes);

  cudajit_error *(*alloc)(cudajit_device *device, cj_memory_kind kind, size_t size, void **memory);
  cudajit_error *(*free)(cudajit_device *device, bool pinned, void *memory);
  // These two are NULL if `alloc` and `free` already keep the order of the streams.
  cudajit_error *(*stream_alloc)(cudajit_stream *stream, size_t size, void **memory);
  cudajit_error *(*stream_free)(cudajit_stream *stream, void *memory);
  // These two are NULL if the device cannot use the host's memory.
  cudajit_error *(*register_host)(cudajit_device *device, void *memory, size_t size,
                                  void **for_kernels);
  cudajit_error *(*unregister_host)(cudajit_device *device, void *memory);
  // Copies between the host and devices of this kind. If it is NULL, each row is a transfer.
  cudajit_error *(*copy_region)(cudajit_device *device, const cudajit_region_desc *region,
                                void *stream);
  // This is NULL for a device that has no tensor maps.
  cudajit_error *(*tensor_map)(cudajit_device *device, const cudajit_tensor_desc *desc,
                               unsigned rank, void *map);
  cudajit_error *(*transfer)(cudajit_device *device, const cj_transfer *transfer, void *stream);
  // Tells whether the bytes start in an allocation that the device knows, and go past its end.
  bool (*overruns)(cudajit_device *device, const void *memory, size_t size);

  cudajit_error *(*stream_create)(cudajit_stream *stream, const cudajit_stream_desc *desc);
  void (*stream_destroy)(cudajit_stream *stream);
  cudajit_error *(*stream_synchronize)(cudajit_device *device, void *stream);
  cudajit_error *(*stream_query)(cudajit_stream *stream, int *done);
  cudajit_error *(*stream_wait)(cudajit_stream *stream, cudajit_event *event);
  cudajit_error *(*stream_call)(cudajit_device *device, void *stream, void (*function)(void *),
                                void *context);

  // These four are NULL if the device has no graphs of its own. graph.c then keeps the work.
  cudajit_error *(*capture_begin)(cudajit_stream *stream);
  cudajit_error *(*capture_end)(cudajit_stream *stream, void **graph);
  cudajit_error *(*graph_launch)(cudajit_device *device, void *graph, void *stream);
  void (*graph_destroy)(cudajit_device *device, void *graph);

  cudajit_error *(*event_create)(cudajit_event *event);
  void (*event_destroy)(cudajit_event *event);
  cudajit_error *(*event_record)(cudajit_event *event, void *stream);
  // Waits for the event if `done` is NULL, and otherwise only polls it.
  cudajit_error *(*event_finish)(cudajit_event *event, int *done);
  cudajit_error *(*event_elapsed)(cudajit_event *start, cudajit_event *end, double *milliseconds);

  cudajit_error *(*image_create)(cudajit_image *image);
  // Also destroys the image's textures and surfaces.
  void (*image_destroy)(cudajit_image *image);
  cudajit_error *(*image_transfer)(cudajit_image *image, bool upload, void *host, void *stream);
  // Creates a texture, or a surface if the sampler is NULL.
  cudajit_error *(*image_object)(cudajit_image *image, const cudajit_sampler_desc *sampler,
                                 uint64_t *handle);

  // Returns an error that says why the device cannot run the program, or NULL if it can.
  cudajit_error *(*accepts)(const cudajit_device *device, const cudajit_program *program);
  // This is NULL for a device whose programs need no assembling.
  cudajit_error *(*assemble)(cudajit_device *device, const cudajit_program *program,
                             cudajit_program **assembled);
  cudajit_error *(*module_load)(cudajit_module *module);
  void (*module_unload)(cudajit_module *module);
  cudajit_error *(*global_find)(cudajit_module *module, const char *symbol, void **memory);

  // Fills in the kernel's native handle, its usage and its limits.
  cudajit_error *(*kernel_open)(cudajit_kernel *kernel);
  // These four are NULL for a device whose kernels have no limits of their own.
  cudajit_error *(*kernel_set_carveout)(cudajit_kernel *kernel, int percent);
  cudajit_error *(*kernel_allow_shared)(cudajit_kernel *kernel, size_t bytes);
  cudajit_error *(*suggest_block)(cudajit_kernel *kernel, size_t shared_bytes, uint32_t *threads);
  cudajit_error *(*resident_blocks)(cudajit_kernel *kernel, uint32_t threads, size_t shared_bytes,
                                    uint32_t *blocks);
  cudajit_error *(*launch)(cudajit_kernel *kernel, const cudajit_launch_desc *desc, void *stream,
                           void **args);
};

extern const cj_backend cj_cuda_backend, cj_cpu_backend, cj_opencl_backend;
// Like cj_backend.open, but for the device of a CUDA context that the host created.
cudajit_error *cj_cuda_wrap(cudajit_device *device, void *context, size_t *index);

cudajit_device *cj_device_retain(cudajit_device *device);

// Checks that the stream belongs to the device, and gets its native handle. The stream may be NULL.
cudajit_error *cj_stream_on(const cudajit_device *device, const cudajit_stream *stream,
                            void **native);

// The size of one value of a cudajit_format.
size_t cj_element_bytes(uint32_t format);

// Completes and checks a descriptor, which may be NULL.
cudajit_error *cj_read_sampler(const cudajit_sampler_desc *given, cudajit_sampler_desc *sampler);

// Describes an image for an OpenCL kernel. The texture and surface handles are left as zero.
cj_cl_image cj_image_for_opencl(const cudajit_image *image);
// Converts a __local, image or sampler argument to the word that the kernel takes. A __local
// argument also adds its size to `shared_bytes`.
cudajit_error *cj_take_opencl_argument(const cudajit_kernel *kernel, size_t index,
                                       const void *given, size_t *shared_bytes, uint64_t *word);

#endif
