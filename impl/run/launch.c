// The checks before a launch.
#include "base/error.h"
#include "run/backend.h"

#include <inttypes.h>
#include <stdlib.h>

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

// A kernel has to be told before it gets more than 48 KiB.
static cudajit_error *allow_shared(cudajit_kernel *kernel, size_t bytes) {
  if (bytes <= atomic_load(&kernel->allowed_shared_bytes)) return NULL;
  cudajit_device *device = kernel->module->device;
  if (bytes > device->info.max_shared_bytes - kernel->static_shared_bytes)
    return cj_error(CUDAJIT_ERROR_LAUNCH_SIZE,
                    "%s: %zu bytes of dynamic and %" PRIu32
                    " of static shared memory exceed the %" PRIu32 " that %s gives a block",
                    kernel->info->name, bytes, kernel->static_shared_bytes,
                    device->info.max_shared_bytes, device->name);
  cudajit_error *error = NULL;
  pthread_mutex_lock(&kernel->module->lock);
  if (bytes > atomic_load(&kernel->allowed_shared_bytes)) {
    error = device->backend->kernel_allow_shared(kernel, bytes);
    if (!error) atomic_store(&kernel->allowed_shared_bytes, bytes);
  }
  pthread_mutex_unlock(&kernel->module->lock);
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

  cudajit_device *device = kernel->module->device;
  CJ_TRY(check_extent(kernel, "grid", launch.grid, device->info.max_grid));
  CJ_TRY(check_extent(kernel, "block", launch.block, device->info.max_block));
  uint64_t threads = (uint64_t)launch.block[0] * launch.block[1] * launch.block[2];
  if (threads > kernel->max_threads)
    return cj_error(CUDAJIT_ERROR_LAUNCH_SIZE,
                    "%s: a block of %" PRIu64 " threads is too large; %s allow at most %" PRIu32,
                    kernel->info->name, threads,
                    kernel->max_threads < device->info.max_threads_per_block
                        ? "its registers or __launch_bounds__"
                        : "the device's blocks",
                    kernel->max_threads);
  CJ_TRY(check_cluster(kernel, &launch));
  CJ_TRY(allow_shared(kernel, launch.shared_bytes));
  void *stream;
  CJ_TRY(cj_stream_on(device, launch.stream, &stream));
  return device->backend->launch(kernel, &launch, stream, args);
}

static const char *kind_name(uint32_t kind) {
  static const char *const names[] = {"a struct or raw bytes", "an integer",
                                      "a floating-point number", "a pointer"};
  return kind < CJ_COUNT(names) ? names[kind] : "of an unknown kind";
}

static bool fits(const cudajit_arg *arg, const cudajit_param_info *param) {
  if (arg->size != param->size) return false;
  if (arg->kind == CUDAJIT_KIND_BYTES) return arg->value.pointer != NULL;
  return arg->kind == param->kind && arg->size <= sizeof arg->value;
}

// An index past the arguments stands for a wrong count.
static cudajit_error *mismatch(const cudajit_kernel_info *info, const cudajit_arg *args,
                               size_t count, size_t index) {
  cj_buffer text = {0};
  cj_append_signature(&text, info);
  if (index == count)
    cj_buffer_printf(&text, " takes %zu arguments and got %zu", info->param_count, count);
  else if (args[index].kind == CUDAJIT_KIND_BYTES && !args[index].value.pointer)
    cj_buffer_printf(&text, ": the bytes of argument %zu are at NULL", index + 1);
  else
    cj_buffer_printf(&text, ": argument %zu must be %s of %zu bytes (%s), and is %s of %" PRIu32,
                     index + 1, kind_name(info->params[index]->kind), info->params[index]->size,
                     info->params[index]->type, kind_name(args[index].kind), args[index].size);
  cudajit_error *error =
      text.failed ? cj_out_of_memory() : cj_error(CUDAJIT_ERROR_LAUNCH_ARGUMENT, "%s", text.data);
  cj_buffer_free(&text);
  return error;
}

cudajit_error *cudajit_launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc,
                              const cudajit_arg *args, size_t arg_count) {
  CJ_REQUIRE(kernel);
  CJ_REQUIRE(desc);
  const cudajit_kernel_info *info = kernel->info;
  if (arg_count != info->param_count) return mismatch(info, args, arg_count, arg_count);
  if (arg_count) CJ_REQUIRE(args);

  void *few[32];
  void **values = arg_count <= CJ_COUNT(few) ? few : (void **)malloc(arg_count * sizeof *values);
  if (!values) return cj_out_of_memory();
  size_t i = 0;
  for (; i < arg_count && fits(&args[i], info->params[i]); i++)
    values[i] =
        (void *)(args[i].kind == CUDAJIT_KIND_BYTES ? args[i].value.pointer : &args[i].value);
  cudajit_error *error = i < arg_count ? mismatch(info, args, arg_count, i)
                                       : cudajit_launch_unchecked(kernel, desc, values);
  if (values != few) free((void *)values);
  return error;
}

cudajit_error *cudajit_kernel_suggest_block(cudajit_kernel *kernel, size_t shared_bytes,
                                            uint32_t *threads) {
  CJ_RESULT(threads);
  CJ_REQUIRE(kernel);
  CJ_TRY(allow_shared(kernel, shared_bytes));
  return kernel->module->device->backend->suggest_block(kernel, shared_bytes, threads);
}

cudajit_error *cudajit_kernel_resident_blocks(cudajit_kernel *kernel, uint32_t threads,
                                              size_t shared_bytes, uint32_t *blocks) {
  CJ_RESULT(blocks);
  CJ_REQUIRE(kernel);
  if (!threads || threads > kernel->max_threads)
    return cj_error(CUDAJIT_ERROR_LAUNCH_SIZE,
                    "%s: a block has from 1 to %" PRIu32 " threads, not %" PRIu32,
                    kernel->info->name, kernel->max_threads, threads);
  CJ_TRY(allow_shared(kernel, shared_bytes));
  return kernel->module->device->backend->resident_blocks(kernel, threads, shared_bytes, blocks);
}
