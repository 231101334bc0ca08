// Runs the kernels of a file that `cudajit translate` made. They are OpenCL source, and get the
// file's variables and their dynamic shared memory as extra arguments.
#include "runtime.h"

#include <stdlib.h>
#include <string.h>

_Atomic int cj_rt_translated_arch;

cudaError_t cj_rt_load_translation(const cudajit_translation *translation, cj_rt_device *device,
                                   cudajit_module **module) {
  const cudajit_compile_desc desc = {.struct_size = sizeof desc,
                                     .source = translation->source,
                                     .name = "kernels.cl",
                                     .target = device->info->target,
                                     .options = &translation->option,
                                     .option_count = 1};
  cudajit_program *program;
  cudajit_error *error = translation->compile(&desc, &program);
  if (!error) error = cudajit_module_load(device->device, program, module);
  cudajit_program_release(program);
  if (!error) return cudaSuccess;
  cj_rt_fail(cudaErrorNoKernelImageForDevice, "%s", cudajit_error_message(error));
  cudajit_error_free(error);
  return cudaErrorNoKernelImageForDevice;
}

cudaError_t cj_rt_place_variable(const cudajit_translated_entry *variable, cj_rt_device *device,
                                 void **memory) {
  void *made;
  CJ_RT_TRY(cj_rt_check(device, cudajit_alloc(device->device, variable->size, &made)));
  cudaError_t error = cj_rt_check(
      device, cudajit_upload(device->device, made, variable->on_host, variable->size, NULL));
  // A stream that does not block may use the variable at once.
  if (!error) error = cj_rt_check(device, cudajit_stream_synchronize(device->standard));
  if (!error)
    error = cj_rt_add_memory(
        (cj_rt_memory){made, variable->size, cudaMemoryTypeDevice, CJ_RT_ALLOCATED, device, NULL});
  if (error) cudajit_error_free(cudajit_free(device->device, made));
  else *memory = made;
  return error;
}

// OpenCL cannot stop a kernel, so we wait for one that has assertions and look at its flag.
static cudaError_t check_assertions(cj_rt_device *device, const void *flag,
                                    cudajit_stream *stream) {
  int failed = 0;
  CJ_RT_TRY(
      cj_rt_check(device, cudajit_download(device->device, &failed, flag, sizeof failed, stream)));
  CJ_RT_TRY(cj_rt_check(device, cudajit_stream_synchronize(stream)));
  if (failed) device->fault = cudaErrorAssert;
  return cudaSuccess;
}

size_t cj_rt_own_parameters(const cj_rt_kernel *kernel) {
  size_t count = cudajit_kernel_describe(kernel->kernel)->param_count;
  if (!kernel->entry) return count;
  for (const cudajit_translated_entry *added = kernel->entry + 1;
       added->kind > CUDAJIT_TRANSLATED_KERNEL; added++)
    count--;
  return count;
}

cudaError_t cj_rt_launch_translated(cj_rt_device *device, const cj_rt_kernel *kernel,
                                    cudajit_launch_desc desc, cudaStream_t stream, void **args) {
  const cudajit_translated_entry *added = kernel->entry + 1;
  size_t count = cudajit_kernel_describe(kernel->kernel)->param_count;
  size_t own_count = cj_rt_own_parameters(kernel);
  size_t added_count = count - own_count;
  void **all = (void **)calloc(count + added_count + 1, sizeof *all);
  if (!all) return CJ_RT_NO_MEMORY;
  if (own_count) memcpy((void *)all, (const void *)args, own_count * sizeof *all);
  size_t shared_bytes = desc.shared_bytes;
  desc.shared_bytes = 0;
  const void *flag = NULL;
  cudaError_t error = cudaSuccess;
  for (size_t i = 0; !error && i < added_count; i++) {
    void **address = &all[count + i];
    all[own_count + i] = added[i].on_host ? (void *)address : &shared_bytes;
    if (added[i].on_host)
      error = cj_rt_find_symbol(device, added[i].on_host, (char **)address, &(size_t){0});
    if (added[i].kind == CUDAJIT_TRANSLATED_ASSERTIONS) flag = *address;
  }
  if (!error) error = cj_rt_check(device, cudajit_launch_unchecked(kernel->kernel, &desc, all));
  free((void *)all);
  return error || !flag || cj_rt_is_capturing(stream) ? error
                                                      : check_assertions(device, flag, desc.stream);
}
