// Builds a program's source with the device's own compiler, and launches its kernels.
#include "base/os/float_mode.h"
#include "base/os/process.h"
#include "run/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  void *program;
  // The source plus its wrappers. We build it the first time that a launch passes a pointer into
  // the middle of a buffer.
  void *program_with_offsets;
  void **wrappers; // for each kernel
  void *globals[];
} loaded;

static cudajit_error *refusal(const cudajit_module *module, void *built) {
  const cj_opencl *cl = module->device->state;
  size_t size = 0;
  cj_cl.clGetProgramBuildInfo(built, cl->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
  char *log = calloc(size + 1, 1);
  if (!log) return cj_out_of_memory();
  cj_cl.clGetProgramBuildInfo(built, cl->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  cudajit_error *error =
      cj_driver_error(CUDAJIT_ERROR_DRIVER, CL_BUILD_PROGRAM_FAILURE,
                      "%s cannot compile the program:\n%.60000s", module->device->name, log);
  free(log);
  return error;
}

static cudajit_error *build(const cudajit_module *module, bool with_offsets, void **built) {
  const cj_opencl *cl = module->device->state;
  const cudajit_program *program = module->program;
  cj_buffer options = {0};
  // A translation can use sub-groups for its warps, but OpenCL C 1.2 does not expose them.
  if (cl->has_version_3 && program->uses_sub_groups && !strstr(program->opencl_options, "-cl-std"))
    cj_buffer_printf(&options, "-cl-std=CL3.0 ");
  // A device that cannot divide exactly refuses this option, so we remove it.
  static const char exact[] = "-cl-fp32-correctly-rounded-divide-sqrt";
  const char *at = cl->divides_exactly ? NULL : strstr(program->opencl_options, exact);
  if (at)
    cj_buffer_append(&options, program->opencl_options, (size_t)(at - program->opencl_options));
  cj_buffer_printf(&options, "%s", at ? at + strlen(exact) : program->opencl_options);
  const char *const texts[] = {program->opencl, program->opencl_wrappers};
  int result = CL_OUT_OF_HOST_MEMORY;
  void *made = options.failed ? NULL
                              : cj_cl.clCreateProgramWithSource(cl->context, 1U + with_offsets,
                                                                texts, NULL, &result);
  cj_float_mode hosts_mode = cj_use_default_float_mode(); // a launch can also get here
  if (made)
    result = cj_cl.clBuildProgram(made, 1, &cl->device, cj_buffer_text(&options), NULL, NULL);
  cj_set_float_mode(hosts_mode);
  cj_buffer_free(&options);
  cudajit_error *error = result == CL_BUILD_PROGRAM_FAILURE
                             ? refusal(module, made)
                             : cj_opencl_check(result, "compile the program");
  if (!error) *built = made;
  else if (made) cj_cl.clReleaseProgram(made);
  return error;
}

// OpenCL C 1.2 has no variables at program scope, so translated kernels get them as arguments.
cudajit_error *cj_opencl_module_load(cudajit_module *module) {
  const cudajit_program *program = module->program;
  size_t count = cudajit_program_global_count(program);
  CJ_TRY(cj_opencl_usable());
  loaded *made =
      calloc(1, sizeof *made + (count + cudajit_program_kernel_count(program)) * sizeof(void *));
  if (!made) return cj_out_of_memory();
  made->wrappers = made->globals + count;
  module->native = made;
  for (size_t i = 0; i < count; i++) {
    size_t size = program->globals[i].size;
    const char *value = program->initial_values[i];
    CJ_TRY(cudajit_alloc(module->device, size, &made->globals[i]));
    CJ_TRY(value ? cudajit_upload(module->device, made->globals[i], value, size, NULL)
                 : cudajit_fill(module->device, made->globals[i], 0, size, NULL));
  }
  return build(module, false, &made->program);
}

void cj_opencl_module_unload(cudajit_module *module) {
  loaded *all = module->native;
  if (cj_opencl_may_call()) {
    for (size_t i = 0; i < cudajit_program_kernel_count(module->program); i++) {
      if (module->kernels[i].native) cj_cl.clReleaseKernel(module->kernels[i].native);
      if (all->wrappers[i]) cj_cl.clReleaseKernel(all->wrappers[i]);
    }
    for (size_t i = 0; i < cudajit_program_global_count(module->program); i++)
      cudajit_error_free(cudajit_free(module->device, all->globals[i]));
    if (all->program) cj_cl.clReleaseProgram(all->program);
    if (all->program_with_offsets) cj_cl.clReleaseProgram(all->program_with_offsets);
  }
  free(all);
}

cudajit_error *cj_opencl_global_find(cudajit_module *module, const char *symbol, void **memory) {
  const cudajit_global_info *global;
  CJ_TRY(cudajit_program_find_global(module->program, symbol, &global));
  *memory = ((loaded *)module->native)->globals[global - module->program->globals];
  return NULL;
}

static const cj_kernel_needs *needs_of(const cudajit_kernel *kernel) {
  return &kernel->module->program->needs[kernel - kernel->module->kernels];
}

cudajit_error *cj_opencl_kernel_open(cudajit_kernel *kernel) {
  const cudajit_device *device = kernel->module->device;
  const cj_opencl *cl = device->state;
  CJ_TRY(cj_opencl_usable());
  if (needs_of(kernel)->follows_pointers && !cl->svm)
    return cj_error(
        CUDAJIT_ERROR_UNSUPPORTED,
        "%s uses pointers that are stored in memory or in a struct, and %s has no shared "
        "virtual memory; pass each pointer as an argument of its own",
        kernel->info->name, device->name);
  int result = 0;
  kernel->native = cj_cl.clCreateKernel(((loaded *)kernel->module->native)->program,
                                        kernel->info->symbol, &result);
  CJ_TRY(cj_opencl_check(result, "find the kernel"));
  uint64_t bytes = 0;
  cj_cl.clGetKernelWorkGroupInfo(kernel->native, cl->device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes,
                                 &bytes, NULL);
  kernel->usage.shared_bytes =
      bytes < device->info.max_shared_bytes ? (uint32_t)bytes : device->info.max_shared_bytes;
  bytes = 0;
  cj_cl.clGetKernelWorkGroupInfo(kernel->native, cl->device, CL_KERNEL_PRIVATE_MEM_SIZE,
                                 sizeof bytes, &bytes, NULL);
  kernel->usage.local_bytes = bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX;
  // A launch may exceed the kernel's own limit, because NVIDIA's platform reports 256 for every
  // kernel and still accepts more.
  size_t threads = 0;
  cj_cl.clGetKernelWorkGroupInfo(kernel->native, cl->device, CL_KERNEL_WORK_GROUP_SIZE,
                                 sizeof threads, &threads, NULL);
  kernel->safe_threads = threads < device->info.max_threads_per_block ? (uint32_t)threads : 0;
  kernel->usage.max_threads = device->info.max_threads_per_block;
  return NULL;
}

// One argument of the OpenCL kernel, which takes the hidden arguments after the user's.
typedef struct {
  cudajit_kind kind;
  size_t size;
  const void *bytes;
  const char *pointer;
} argument;

static cudajit_error *argument_at(cudajit_kernel *kernel, const cudajit_launch_desc *desc,
                                  void **args, size_t index, argument *found) {
  enum { LEAST_LOCAL = 16 };
  const cudajit_kernel_info *info = kernel->info;
  if (index < info->param_count) {
    *found = (argument){info->params[index]->kind, info->params[index]->size, args[index], NULL};
    if (found->kind == CUDAJIT_KIND_POINTER)
      memcpy((void *)&found->pointer, args[index], sizeof found->pointer);
    if (found->kind == CUDAJIT_KIND_LOCAL) memcpy(&found->size, args[index], sizeof found->size);
  } else {
    const char *symbol = needs_of(kernel)->hidden[index - info->param_count];
    *found = (argument){*symbol ? CUDAJIT_KIND_POINTER : CUDAJIT_KIND_LOCAL, desc->shared_bytes,
                        NULL, NULL};
    if (*symbol) CJ_TRY(cj_opencl_global_find(kernel->module, symbol, (void **)&found->pointer));
  }
  if (found->kind == CUDAJIT_KIND_LOCAL && found->size < LEAST_LOCAL) found->size = LEAST_LOCAL;
  return NULL;
}

static cudajit_error *open_wrapper(cudajit_kernel *kernel, void **wrapper) {
  loaded *all = kernel->module->native;
  void **kept = &all->wrappers[kernel - kernel->module->kernels];
  if (!all->program_with_offsets) CJ_TRY(build(kernel->module, true, &all->program_with_offsets));
  int result = 0;
  if (!*kept) {
    cj_buffer name = {0};
    cj_buffer_printf(&name, CJ_WRAPPER_PREFIX "%s", kernel->info->symbol);
    result = CL_OUT_OF_HOST_MEMORY;
    if (!name.failed) *kept = cj_cl.clCreateKernel(all->program_with_offsets, name.data, &result);
    cj_buffer_free(&name);
  }
  *wrapper = *kept;
  return cj_opencl_check(result, "find the kernel");
}

static int set_sampler(cj_opencl *cl, void *native, unsigned index, const void *bytes) {
  uint64_t bits = *(const uint64_t *)bytes;
  int result = 0;
  if (!cl->samplers[bits])
    cl->samplers[bits] = cj_cl.clCreateSampler(
        cl->context, bits & CJ_CL_NORMALIZED, CL_ADDRESS_NONE + (unsigned)(bits & CJ_CL_EDGE) / 2,
        bits & CJ_CL_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &result);
  return result ? result : cj_cl.clSetKernelArg(native, index, sizeof(void *), &cl->samplers[bits]);
}

// `next_offset` is the index of the wrapper's next offset parameter, or 0 if there is no wrapper.
static int set(cj_opencl *cl, void *native, unsigned index, argument given, unsigned *next_offset) {
  if (given.kind == CUDAJIT_KIND_SAMPLER) return set_sampler(cl, native, index, given.bytes);
  if (given.kind != CUDAJIT_KIND_POINTER)
    return cj_cl.clSetKernelArg(native, index, given.size,
                                given.kind == CUDAJIT_KIND_LOCAL ? NULL : given.bytes);
  const cj_opencl_memory *memory = cj_opencl_find(cl, given.pointer, 0);
  uint64_t offset = memory ? (uintptr_t)given.pointer - (uintptr_t)memory->start : 0;
  if (cl->svm && memory && (offset || !memory->buffer))
    return cj_cl.clSetKernelArgSVMPointer(native, index, given.pointer);
  int result = cj_cl.clSetKernelArg(native, index, sizeof(void *), memory ? &memory->buffer : NULL);
  return result || !*next_offset
             ? result
             : cj_cl.clSetKernelArg(native, (*next_offset)++, sizeof offset, &offset);
}

static int allow_all_memory(const cj_opencl *cl, void *native) {
  const cj_opencl_memory *all = (const cj_opencl_memory *)cl->memory.data;
  cj_buffer starts = {0};
  for (size_t i = 0; i < cl->memory.size / sizeof *all; i++)
    cj_buffer_append(&starts, (const void *)&all[i].start, sizeof all[i].start);
  int result = starts.failed ? CL_OUT_OF_HOST_MEMORY
               : starts.size ? cj_cl.clSetKernelExecInfo(native, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                                                         starts.size, starts.data)
                             : 0;
  cj_buffer_free(&starts);
  return result;
}

// A platform may hold launches back until a flush, but a flush takes longer than a small kernel. So
// we flush at most once a millisecond.
static int flush_now_and_then(cj_opencl *cl) {
  double now = cj_seconds();
  if (now - cl->last_flush < 1e-3) return 0;
  cl->last_flush = now;
  return cj_cl.clFlush(cl->queue);
}

static cudajit_error *launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc, void **args) {
  cj_opencl *cl = kernel->module->device->state;
  unsigned count = (unsigned)(kernel->info->param_count + needs_of(kernel)->hidden_count);
  unsigned next_offset = 0;
  argument given;
  for (unsigned i = 0; i < count; i++) {
    CJ_TRY(argument_at(kernel, desc, args, i, &given));
    const cj_opencl_memory *memory = cj_opencl_find(cl, given.pointer, 0);
    if (given.pointer && !memory)
      return cj_error(CUDAJIT_ERROR_LAUNCH_ARGUMENT, "%s: argument %u points to no memory of %s%s",
                      kernel->info->name, i + 1, kernel->module->device->id,
                      cl->svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER
                          ? ""
                          : ", whose kernels cannot use pinned memory");
    if (memory && !cl->svm && given.pointer != memory->start) next_offset = count;
  }
  void *native = kernel->native;
  if (next_offset) CJ_TRY(open_wrapper(kernel, &native));
  int result = needs_of(kernel)->follows_pointers ? allow_all_memory(cl, native) : 0;
  for (unsigned i = 0; !result && i < count; i++) {
    CJ_TRY(argument_at(kernel, desc, args, i, &given));
    result = set(cl, native, i, given, &next_offset);
  }
  size_t local[3];
  size_t global[3];
  unsigned dimensions = 1;
  for (unsigned axis = 0; axis < 3; axis++) {
    local[axis] = desc->block[axis];
    global[axis] = local[axis] * desc->grid[axis];
    if (global[axis] > 1) dimensions = axis + 1;
  }
  if (!result)
    result = cj_cl.clEnqueueNDRangeKernel(cl->queue, native, dimensions, NULL, global, local, 0,
                                          NULL, NULL);
  return cj_opencl_check(result ? result : flush_now_and_then(cl), "launch the kernel");
}

cudajit_error *cj_opencl_launch(cudajit_kernel *kernel, const cudajit_launch_desc *desc,
                                void *stream, void **args) {
  (void)stream;
  cj_opencl *cl = kernel->module->device->state;
  CJ_TRY(cj_opencl_usable());
  if (desc->cluster[0] || desc->cooperative)
    return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "OpenCL has no clusters or cooperative launches");
  cj_mutex_lock(&cl->lock);
  cudajit_error *error = launch(kernel, desc, args);
  cj_mutex_unlock(&cl->lock);
  return error;
}
