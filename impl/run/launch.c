// Checks a launch and passes it to the back end.
#include "base/error.h"
#include "run/graph.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_DESC_SIZE = offsetof(cudajit_launch_desc, cooperative) + sizeof(uint32_t) };

static cudajit_error *check_extent(const cudajit_kernel *kernel, const char *what, uint32_t size[3],
                                   const uint32_t limit[3]) {
  if (!size[0])
    return cj_error(CUDAJIT_ERROR_LAUNCH_SIZE, "%s: %s[0] is 0; it must be at least 1",
                    kernel->info->name, what);
  for (int axis = 0; axis < 3; axis++) {
    if (!size[axis]) size[axis] = 1;
    if (size[axis] > limit[axis])
      return cj_error(
          CUDAJIT_ERROR_LAUNCH_SIZE, "%s: %s[%d] is %" PRIu32 " and %s allows at most %" PRIu32,
          kernel->info->name, what, axis, size[axis], kernel->module->device->name, limit[axis]);
  }
  return NULL;
}

static cudajit_error *check_cluster(const cudajit_kernel *kernel, cudajit_launch_desc *launch) {
  if (!(launch->cluster[0] | launch->cluster[1] | launch->cluster[2])) return NULL;
  for (int axis = 0; axis < 3; axis++) {
    if (!launch->cluster[axis]) launch->cluster[axis] = 1;
    if (launch->grid[axis] % launch->cluster[axis])
      return cj_error(CUDAJIT_ERROR_LAUNCH_SIZE,
                      "%s: grid[%d] is %" PRIu32 ", which is no multiple of the cluster's %" PRIu32,
                      kernel->info->name, axis, launch->grid[axis], launch->cluster[axis]);
  }
  return NULL;
}

static void append_number(cj_buffer *text, const cudajit_param_info *param, const void *bytes) {
  cudajit_arg number = {0};
  memcpy(&number.value, bytes,
         param->size < sizeof number.value ? param->size : sizeof number.value);
  if (param->kind == CUDAJIT_KIND_FLOAT && param->size >= sizeof(float))
    cj_buffer_printf(text, param->size == sizeof(float) ? "%.9g" : "%.17g",
                     param->size == sizeof(float) ? number.value.f32 : number.value.f64);
  else
    cj_buffer_printf(text, "%" PRId64,
                     param->size == sizeof(int32_t) ? number.value.i32 : number.value.i64);
}

static cudajit_error *check_bindings(const cudajit_kernel_info *info, const uint32_t block[3],
                                     void **args) {
  const uint32_t *bound = info->bound_block;
  if (bound[0] && memcmp(bound, block, sizeof info->bound_block) != 0)
    return cj_error(CUDAJIT_ERROR_LAUNCH_SIZE,
                    "%s is specialised for a block of %" PRIu32 " x %" PRIu32 " x %" PRIu32
                    ", not %" PRIu32 " x %" PRIu32 " x %" PRIu32,
                    info->name, bound[0], bound[1], bound[2], block[0], block[1], block[2]);
  for (size_t i = 0; i < info->param_count; i++) {
    const cudajit_param_info *param = info->params[i];
    if (!param->bound || memcmp(param->bound, args[i], param->size) == 0) continue;
    cj_buffer fault = {0};
    cj_buffer_printf(&fault, ": argument %zu is ", i + 1);
    append_number(&fault, param, args[i]);
    cj_buffer_printf(&fault, ", and the kernel is specialised for ");
    append_number(&fault, param, param->bound);
    return cj_signature_error(info, &fault);
  }
  return NULL;
}

// A kernel must opt in before it can have more than 48 KiB of shared memory.
static cudajit_error *allow_shared(cudajit_kernel *kernel, size_t bytes) {
  if (bytes <= atomic_load(&kernel->allowed_shared_bytes)) return NULL;
  cudajit_device *device = kernel->module->device;
  if (bytes > device->info.max_shared_bytes - kernel->usage.shared_bytes)
    return cj_error(CUDAJIT_ERROR_LAUNCH_SIZE,
                    "%s: %zu bytes of dynamic and %" PRIu32
                    " of static shared memory exceed the %" PRIu32 " that %s gives a block",
                    kernel->info->name, bytes, kernel->usage.shared_bytes,
                    device->info.max_shared_bytes, device->name);
  cudajit_error *error = NULL;
  cj_lock_take(&kernel->module->lock);
  if (bytes > atomic_load(&kernel->allowed_shared_bytes)) {
    if (device->backend->kernel_allow_shared)
      error = device->backend->kernel_allow_shared(kernel, bytes);
    if (!error) atomic_store(&kernel->allowed_shared_bytes, bytes);
  }
  cj_lock_give(&kernel->module->lock);
  return error;
}

static cudajit_error *queue(cudajit_kernel *kernel, const cudajit_launch_desc *launch, void *stream,
                            void **args) {
  return cj_queue(kernel->module->device, launch->stream, stream,
                  &(cj_step){CJ_STEP_LAUNCH, .launch = {kernel, *launch, args}});
}

static cudajit_error *launch_with_words(cudajit_kernel *kernel, cudajit_launch_desc *launch,
                                        void *stream, void **args) {
  const cudajit_kernel_info *info = kernel->info;
  size_t count = info->param_count;
  uint64_t *words = malloc(count * (sizeof *words + sizeof *args));
  if (!words) return cj_out_of_memory();
  void **values = (void **)(words + count);
  cudajit_error *error = NULL;
  // NOLINTBEGIN(clang-analyzer-core.*): it forgets that the count of arguments was checked
  for (size_t i = 0; !error && i < count; i++) {
    bool plain = info->params[i]->kind <= CUDAJIT_KIND_POINTER;
    values[i] = plain ? args[i] : &words[i];
    if (!plain)
      error = cj_take_opencl_argument(kernel, i, args[i], &launch->shared_bytes, &words[i]);
  }
  // NOLINTEND(clang-analyzer-core.*)
  if (!error) error = allow_shared(kernel, launch->shared_bytes);
  if (!error) error = queue(kernel, launch, stream, values);
  free(words);
  return error;
}

cudajit_error *cudajit_launch_unchecked(cudajit_kernel *kernel, const cudajit_launch_desc *desc,
                                        void **args) {
  CJ_REQUIRE(kernel);
  CJ_REQUIRE(desc);
  if (kernel->info->param_count) CJ_REQUIRE(args);
  cudajit_launch_desc launch;
  if (desc->struct_size == sizeof launch) launch = *desc;
  else
    CJ_TRY(
        cj_read_descriptor("cudajit_launch_desc", desc, FIRST_DESC_SIZE, &launch, sizeof launch));
  if (launch.flags > CUDAJIT_LAUNCH_DEPENDENT)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "cudajit_launch_desc: flags has an unknown bit");

  cudajit_device *device = kernel->module->device;
  CJ_TRY(check_extent(kernel, "grid", launch.grid, device->info.max_grid));
  CJ_TRY(check_extent(kernel, "block", launch.block, device->info.max_block));
  CJ_TRY(check_bindings(kernel->info, launch.block, args));
  uint64_t threads = (uint64_t)launch.block[0] * launch.block[1] * launch.block[2];
  if (threads > kernel->usage.max_threads)
    return cj_error(CUDAJIT_ERROR_LAUNCH_SIZE,
                    "%s: a block of %" PRIu64 " threads is too large; %s allow at most %" PRIu32,
                    kernel->info->name, threads,
                    kernel->usage.max_threads < device->info.max_threads_per_block
                        ? "its registers or __launch_bounds__"
                        : "the device's blocks",
                    kernel->usage.max_threads);
  CJ_TRY(check_cluster(kernel, &launch));
  CJ_TRY(allow_shared(kernel, launch.shared_bytes));
  void *stream;
  CJ_TRY(cj_stream_on(device, launch.stream, &stream));
  if (kernel->has_opencl_arguments) return launch_with_words(kernel, &launch, stream, args);
  return queue(kernel, &launch, stream, args);
}

cudajit_error *cudajit_launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc,
                              const cudajit_arg *args, size_t arg_count) {
  CJ_REQUIRE(kernel);
  CJ_REQUIRE(desc);
  const cudajit_kernel_info *info = kernel->info;
  if (arg_count != info->param_count) {
    cj_buffer fault = {0};
    cj_buffer_printf(&fault, " takes %zu arguments and got %zu", info->param_count, arg_count);
    return cj_signature_error(info, &fault);
  }
  if (arg_count) CJ_REQUIRE(args);

  void *few[32];
  void **values = arg_count <= CJ_COUNT(few) ? few : (void **)malloc(arg_count * sizeof *values);
  if (!values) return cj_out_of_memory();
  size_t i = 0;
  for (; i < arg_count && cj_arg_fits(&args[i], info->params[i]); i++)
    values[i] = (void *)cj_arg_bytes(&args[i]);
  cudajit_error *error = i < arg_count ? cj_arg_mismatch(info, &args[i], i)
                                       : cudajit_launch_unchecked(kernel, desc, values);
  if (values != few) free((void *)values);
  return error;
}

cudajit_error *cudajit_kernel_suggest_block(cudajit_kernel *kernel, size_t shared_bytes,
                                            uint32_t *threads) {
  CJ_RESULT(threads);
  CJ_REQUIRE(kernel);
  CJ_TRY(allow_shared(kernel, shared_bytes));
  const uint32_t *bound = kernel->info->bound_block;
  *threads = bound[0] * bound[1] * bound[2];
  if (*threads) return NULL;
  const cj_backend *backend = kernel->module->device->backend;
  if (backend->suggest_block) return backend->suggest_block(kernel, shared_bytes, threads);
  enum { GOOD_SIZE = 256 };
  *threads = kernel->usage.max_threads < GOOD_SIZE ? kernel->usage.max_threads : GOOD_SIZE;
  if (kernel->safe_threads && kernel->safe_threads < *threads) *threads = kernel->safe_threads;
  const uint32_t widest = kernel->module->device->info.max_block[0];
  if (widest < *threads) *threads = widest;
  return NULL;
}

cudajit_error *cudajit_kernel_resident_blocks(cudajit_kernel *kernel, uint32_t threads,
                                              size_t shared_bytes, uint32_t *blocks) {
  CJ_RESULT(blocks);
  CJ_REQUIRE(kernel);
  if (!threads || threads > kernel->usage.max_threads)
    return cj_error(CUDAJIT_ERROR_LAUNCH_SIZE,
                    "%s: a block has from 1 to %" PRIu32 " threads, not %" PRIu32,
                    kernel->info->name, kernel->usage.max_threads, threads);
  CJ_TRY(allow_shared(kernel, shared_bytes));
  const cudajit_device *device = kernel->module->device;
  if (device->backend->resident_blocks)
    return device->backend->resident_blocks(kernel, threads, shared_bytes, blocks);
  *blocks = device->info.multiprocessors;
  return NULL;
}
