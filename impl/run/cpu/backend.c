// The back end for the CPU. Every call finishes its work before it returns, so streams have nothing
// to order.
#include "base/error.h"
#include "base/os/process.h"
#include "base/os/processor.h"
#include "run/cpu/cpu.h"
#include "run/cpu/object.h"
#include "run/cpu/worker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHARED_BYTES = 227 << 10 }; // as much as an H100 has

static cudajit_error *count_devices(size_t *count) {
  *count = cj_cpu_runs_kernels(cj_own_cpu());
  return *count ? NULL
                : cj_error(CUDAJIT_ERROR_NO_DEVICE,
                           "the CPU device needs a processor with AVX2 and FMA");
}

static cudajit_error *open_device(cudajit_device *device, size_t index) {
  (void)index;
  cj_processor_name(device->name, sizeof device->name);
  if (!*device->name) snprintf(device->name, sizeof device->name, "CPU");
  const cj_target target = cj_own_cpu();
  cj_target_name(target, device->target);
  device->info = (cudajit_device_info){.memory_bytes = cj_physical_memory(),
                                       .compute_major = cj_target_cuda_model(target).sm / 10,
                                       .compute_minor = cj_target_cuda_model(target).sm % 10,
                                       .multiprocessors = (uint32_t)cj_core_count(),
                                       .warp_size = CJ_CPU_WARP,
                                       .max_threads_per_block = CJ_CPU_MAX_THREADS,
                                       .max_block = {CJ_CPU_MAX_THREADS, CJ_CPU_MAX_THREADS, 64},
                                       .max_grid = {INT32_MAX, UINT16_MAX, UINT16_MAX},
                                       .max_shared_bytes = MOST_SHARED_BYTES,
                                       .shared_bytes_per_multiprocessor = MOST_SHARED_BYTES,
                                       .cache_bytes = cj_largest_cache_bytes()};

  cj_cpu *cpu = calloc(1, sizeof *cpu);
  if (!cpu || !(cpu->pool = cj_pool_create(device->info.multiprocessors))) {
    free(cpu);
    return cj_out_of_memory();
  }
  device->state = cpu;
  return NULL;
}

static cudajit_error *synchronize(cudajit_device *device) {
  return cj_faults_take(&((cj_cpu *)device->state)->faults);
}

static void close_device(cudajit_device *device) {
  cj_cpu *cpu = device->state;
  cj_faults_free(&cpu->faults);
  cj_pool_free(cpu->pool);
  cj_stacks_free(&cpu->stacks);
  cj_allocations_free(&cpu->allocations);
  free(cpu);
}

static cudajit_error *native(cudajit_device *device, void **context) {
  (void)context;
  return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "%s is no GPU, and has no CUDA context", device->name);
}

static cudajit_error *unused_memory(cudajit_device *device, uint64_t *bytes) {
  return (void)device, *bytes = cj_available_memory(), NULL;
}

static cudajit_error *alloc(cudajit_device *device, cj_memory_kind kind, size_t size,
                            void **memory) {
  // The host writes to pinned and managed memory without telling us.
  *memory = cj_allocations_add(
      &((cj_cpu *)device->state)->allocations,
      (cj_request){size, CJ_CPU_ALIGNMENT, CJ_FOR_HOST, .written = kind != CJ_DEVICE_MEMORY});
  return *memory ? NULL : cj_error(CUDAJIT_ERROR_OUT_OF_MEMORY, "cannot allocate %zu bytes", size);
}

static cudajit_error *release(cudajit_device *device, bool pinned, void *memory) {
  (void)pinned;
  if (cj_allocations_remove(&((cj_cpu *)device->state)->allocations, memory,
                            CJ_FOR_HOST | CJ_FOR_KERNEL, NULL, NULL))
    return NULL;
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                  "cannot free %p, which this device did not allocate", memory);
}

static cudajit_error *register_host(cudajit_device *device, void *memory, size_t size,
                                    void **for_kernels) {
  cj_allocations *all = &((cj_cpu *)device->state)->allocations;
  if (cj_allocations_overlap(all, (cj_range){memory, size}))
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "%zu bytes at %p overlap memory that is already registered or allocated", size,
                    memory);
  if (!cj_allocations_list(all, (cj_range){memory, size}, CJ_FOR_REGISTERED))
    return cj_out_of_memory();
  *for_kernels = memory;
  return NULL;
}

static cudajit_error *unregister_host(cudajit_device *device, void *memory) {
  if (cj_allocations_remove(&((cj_cpu *)device->state)->allocations, memory, CJ_FOR_REGISTERED,
                            NULL, NULL))
    return NULL;
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%p is not registered", memory);
}

// The CPU device can also use the host's own memory, so we check only a copy that starts in one of
// the device's allocations.
static bool overruns(cudajit_device *device, const void *memory, size_t size) {
  cj_region region;
  return memory &&
         cj_allocations_describe(&((cj_cpu *)device->state)->allocations, memory, false, &region) &&
         cj_range_holds(region.range, memory, 1) &&
         (region.freed || !cj_range_holds(region.range, memory, size));
}

static cudajit_error *transfer(cudajit_device *device, const cj_transfer *what, void *stream) {
  (void)stream;
  if (overruns(device, what->to, what->size) || overruns(device, what->from, what->size))
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%zu bytes do not lie within one allocation",
                    what->size);
  cj_allocations_note_copy(&((cj_cpu *)device->state)->allocations, what->to, what->from,
                           what->size);
  if (what->kind == CJ_FILL) memset(what->to, what->byte, what->size);
  else memmove(what->to, what->from, what->size);
  return NULL;
}

static cudajit_error *stream_create(cudajit_stream *stream, const cudajit_stream_desc *desc) {
  return (void)stream, (void)desc, NULL;
}
static void stream_destroy(cudajit_stream *stream) { (void)stream; }
static cudajit_error *stream_wait(cudajit_stream *stream, cudajit_event *event) {
  return (void)stream, (void)event, NULL;
}
static cudajit_error *stream_synchronize(cudajit_device *device, void *stream) {
  return (void)stream, synchronize(device);
}

static cudajit_error *stream_query(cudajit_stream *stream, int *done) {
  CJ_TRY(synchronize(stream->device));
  *done = 1;
  return NULL;
}

// As on a GPU, the function is not called after a kernel's fault, which the next wait reports.
static cudajit_error *stream_call(cudajit_device *device, void *stream, void (*function)(void *),
                                  void *context) {
  (void)stream;
  if (!cj_faults_pending(&((cj_cpu *)device->state)->faults)) function(context);
  return NULL;
}

// The time at which an event was recorded, in nanoseconds, or 0.
typedef _Atomic int64_t event_time;

static cudajit_error *event_create(cudajit_event *event) {
  event->native = calloc(1, sizeof(event_time));
  return event->native ? NULL : cj_out_of_memory();
}

static void event_destroy(cudajit_event *event) { free(event->native); }

static cudajit_error *event_record(cudajit_event *event, void *stream) {
  (void)stream;
  atomic_store((event_time *)event->native, cj_nanoseconds());
  return NULL;
}

static cudajit_error *event_finish(cudajit_event *event, int *done) {
  CJ_TRY(synchronize(event->device));
  if (done) *done = 1;
  return NULL;
}

static cudajit_error *event_elapsed(cudajit_event *start, cudajit_event *end,
                                    double *milliseconds) {
  int64_t from = atomic_load((event_time *)start->native);
  int64_t to = atomic_load((event_time *)end->native);
  if (!from || !to)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "cannot time the events. Record both first");
  *milliseconds = (double)(to - from) / 1e6;
  return NULL;
}

static cudajit_error *accepts(const cudajit_device *device, const cudajit_program *program) {
  return (void)device, cj_object_accepts(program);
}

static cudajit_error *kernel_open(cudajit_kernel *kernel) {
  cj_buffer symbol = {0};
  cj_buffer_printf(&symbol, "%s" CJ_CPU_KERNEL_SUFFIX, kernel->info->symbol);
  void *found = NULL;
  cudajit_error *error =
      symbol.failed ? cj_out_of_memory() : cj_cpu_global_find(kernel->module, symbol.data, &found);
  cj_buffer_free(&symbol);
  const cj_cpu_kernel *code = found;
  if (!code) return error;
  if (code->shared_bytes > MOST_SHARED_BYTES)
    return cj_error(CUDAJIT_ERROR_LAUNCH_SIZE,
                    "%s has %llu bytes of static shared memory, and a block gets %d",
                    kernel->info->name, code->shared_bytes, MOST_SHARED_BYTES);
  kernel->native = found;
  kernel->usage.max_threads = (uint32_t)code->max_threads;
  kernel->usage.shared_bytes = (uint32_t)code->shared_bytes;
  return NULL;
}

const cj_backend cj_cpu_backend = {
    .kind = "cpu",
    .count = count_devices,
    .open = open_device,
    .close = close_device,
    .synchronize = synchronize,
    .native = native,
    .unused_memory = unused_memory,
    .alloc = alloc,
    .free = release,
    .register_host = register_host,
    .unregister_host = unregister_host,
    .transfer = transfer,
    .overruns = overruns,
    .stream_create = stream_create,
    .stream_destroy = stream_destroy,
    .stream_synchronize = stream_synchronize,
    .stream_query = stream_query,
    .stream_wait = stream_wait,
    .stream_call = stream_call,
    .event_create = event_create,
    .event_destroy = event_destroy,
    .event_record = event_record,
    .event_finish = event_finish,
    .event_elapsed = event_elapsed,
    .image_create = cj_cpu_image_create,
    .image_destroy = cj_cpu_image_destroy,
    .image_transfer = cj_cpu_image_transfer,
    .image_object = cj_cpu_image_object,
    .accepts = accepts,
    .module_load = cj_cpu_module_load,
    .module_unload = cj_cpu_module_unload,
    .global_find = cj_cpu_global_find,
    .kernel_open = kernel_open,
    .launch = cj_cpu_launch,
};
