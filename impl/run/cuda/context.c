// Opens GPUs and manages their contexts.
#include "base/error.h"
#include "run/cuda/cuda.h"

#include <stdlib.h>

typedef struct {
  int handle;
  bool borrowed;
  // Creating the primary context takes a fraction of a second and hundreds of megabytes, so we
  // retain it only on first use.
  _Atomic(void *) context;
  // We remember what lost the context, because the driver repeats it for most calls but not all.
  atomic_int fault;
} gpu;

enum {
  MAX_THREADS_PER_BLOCK = 1,
  MAX_BLOCK_DIM_X = 2,
  MAX_GRID_DIM_X = 5,
  MAX_SHARED_PER_BLOCK = 8,
  WARP_SIZE = 10,
  MULTIPROCESSOR_COUNT = 16,
  L2_CACHE_SIZE = 38,
  COMPUTE_MAJOR = 75,
  COMPUTE_MINOR = 76,
  MAX_SHARED_PER_MULTIPROCESSOR = 81,
  MAX_SHARED_PER_BLOCK_OPTIN = 97
};

cudajit_error *cj_cuda_count(size_t *count) {
  CJ_TRY(cj_driver_load());
  int found = 0;
  int result = cj_cu.cuDeviceGetCount(&found);
  CJ_TRY(cj_driver_check(result || found > 0 ? result : CU_NO_DEVICE, "find a GPU", NULL));
  *count = (size_t)found;
  return NULL;
}

static uint32_t attribute(int handle, int which, int *result) {
  int value = 0;
  if (!*result) *result = cj_cu.cuDeviceGetAttribute(&value, which, handle);
  return (uint32_t)value;
}

static cudajit_error *describe(cudajit_device *device, int handle, void *borrowed_context) {
  cudajit_device_info *info = &device->info;
  size_t memory = 0;
  int result = cj_cu.cuDeviceGetName(device->name, sizeof device->name - 1, handle);
  if (!result) result = cj_cu.cuDeviceTotalMem_v2(&memory, handle);
  info->memory_bytes = memory;
  info->driver_version = (uint32_t)cj_cu.version;
  info->compute_major = attribute(handle, COMPUTE_MAJOR, &result);
  info->compute_minor = attribute(handle, COMPUTE_MINOR, &result);
  info->multiprocessors = attribute(handle, MULTIPROCESSOR_COUNT, &result);
  info->warp_size = attribute(handle, WARP_SIZE, &result);
  info->max_threads_per_block = attribute(handle, MAX_THREADS_PER_BLOCK, &result);
  for (int axis = 0; axis < 3; axis++) {
    info->max_block[axis] = attribute(handle, MAX_BLOCK_DIM_X + axis, &result);
    info->max_grid[axis] = attribute(handle, MAX_GRID_DIM_X + axis, &result);
  }
  uint32_t plain = attribute(handle, MAX_SHARED_PER_BLOCK, &result);
  uint32_t on_request = attribute(handle, MAX_SHARED_PER_BLOCK_OPTIN, &result);
  info->max_shared_bytes = on_request > plain ? on_request : plain;
  info->shared_bytes_per_multiprocessor = attribute(handle, MAX_SHARED_PER_MULTIPROCESSOR, &result);
  info->cache_bytes = attribute(handle, L2_CACHE_SIZE, &result);
  // Only the newer function tells the partitions of one GPU apart.
  int (*get_uuid)(void *, int) =
      cj_cu.cuDeviceGetUuid_v2 ? cj_cu.cuDeviceGetUuid_v2 : cj_cu.cuDeviceGetUuid;
  if (!result && get_uuid) result = get_uuid(info->uuid, handle);
  CJ_TRY(cj_driver_check(result, "read the GPU's properties", NULL));

  cj_target target;
  CJ_TRY(cj_target_for_device(cj_cuda_sm(device), info->driver_version, &target));
  cj_target_name(target, device->target);

  gpu *state = calloc(1, sizeof *state);
  if (!state) return cj_out_of_memory();
  state->handle = handle;
  state->borrowed = borrowed_context != NULL;
  atomic_init(&state->context, borrowed_context);
  device->state = state;
  return NULL;
}

cudajit_error *cj_cuda_open(cudajit_device *device, size_t index) {
  int handle = 0;
  CJ_TRY(cj_driver_check(cj_cu.cuDeviceGet(&handle, (int)index), "open the GPU", NULL));
  return describe(device, handle, NULL);
}

cudajit_error *cj_cuda_wrap(cudajit_device *device, void *context, size_t *index) {
  CJ_TRY(cj_driver_load());
  cj_cuda_restore_context();
  if (!context)
    CJ_TRY(cj_driver_check(cj_cu.cuCtxGetCurrent(&context), "get the current context", NULL));
  if (!context)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "this thread has no current CUDA context; pass one, or use "
                    "cudajit_device_open");
  int handle = 0;
  int result = cj_cu.cuCtxPushCurrent_v2(context);
  if (!result) {
    result = cj_cu.cuCtxGetDevice(&handle);
    cj_cu.cuCtxPopCurrent_v2(&(void *){NULL});
  }
  CJ_TRY(cj_driver_check(result, "use the host's context", NULL));
  *index = (size_t)handle; // a CUdevice is its ordinal
  return describe(device, handle, context);
}

void cj_cuda_close(cudajit_device *device) {
  gpu *state = device->state;
  if (!state->borrowed && atomic_load(&state->context))
    cj_cu.cuDevicePrimaryCtxRelease_v2(state->handle);
  free(state);
}

static int get_context(gpu *state, void **context) {
  int fault = atomic_load(&state->fault);
  if (fault) return fault;
  *context = atomic_load(&state->context);
  if (*context) return 0;
  int result = cj_cu.cuDevicePrimaryCtxRetain(context, state->handle);
  // Threads that race here get the same context; the device keeps one reference to it.
  if (!result && atomic_exchange(&state->context, *context))
    cj_cu.cuDevicePrimaryCtxRelease_v2(state->handle);
  return result;
}

cudajit_error *cj_cuda_native(cudajit_device *device, void **context) {
  return cj_driver_check(get_context(device->state, context), "create the GPU's context", NULL);
}

static int begin_visit(cj_cuda_scope *scope) {
  int failure = cj_visit_begin(&cj_driver_library, &scope->visit);
  scope->visiting = !failure;
  return failure ? cj_driver_result(failure) : 0;
}

static void end_visit(cj_cuda_scope *scope) {
  if (scope->visiting) cj_visit_end(&scope->visit);
  scope->visiting = false;
}

// The thread's note is the context that we have left current.
void cj_cuda_restore_context(void) {
  void **left = cj_library_thread_note(&cj_driver_library);
  if (left && *left) cj_cu.cuCtxPopCurrent_v2(&(void *){NULL}), *left = NULL;
}

int cj_cuda_enter(cudajit_device *device, bool stay, cj_cuda_scope *scope) {
  scope->visiting = scope->pushed = false;
  gpu *state = device->state;
  void *context = NULL;
  int result = get_context(state, &context);
  if (result) return result;
  void **left = cj_library_thread_note(&cj_driver_library);
  if (left && *left == context) return stay ? begin_visit(scope) : 0;
  if (left) cj_cuda_restore_context();

  void *current = NULL;
  result = begin_visit(scope);
  if (!result) result = cj_cu_direct.cuCtxGetCurrent(&current);
  if (!result && current != context && !(result = cj_cu_direct.cuCtxPushCurrent_v2(context))) {
    if (left && !state->borrowed) *left = context;
    else scope->pushed = true;
  }
  if (!stay) end_visit(scope);
  return result;
}

void cj_cuda_leave(cudajit_device *device, cj_cuda_scope *scope, int result) {
  void *popped;
  if (scope->pushed && (scope->visiting || !begin_visit(scope)))
    cj_cu_direct.cuCtxPopCurrent_v2(&popped);
  end_visit(scope);
  if (result && cj_loses_context(result)) atomic_store(&((gpu *)device->state)->fault, result);
}
