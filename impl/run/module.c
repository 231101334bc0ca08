// Loads programs as modules, and finds their kernels and globals.
#include "base/error.h"
#include "base/os/float_mode.h"
#include "program/spelled_layouts.h"
#include "run/backend.h"

#include <stdlib.h>

static cudajit_error *refuse_to_load(const cudajit_device *device, const cudajit_program *program) {
  CJ_TRY(device->backend->accepts(device, program));
  const char *what = program->other_layouts[CJ_OWN_ABI];
  if (!what && CJ_OWN_ABI == CJ_ABI_WINDOWS_X64 && program->abi == CJ_ABI_LINUX_X86_64)
    what = cj_type_that_differs_on_windows(program);
  if (!what) return NULL;
  return cj_error(CUDAJIT_ERROR_TARGET,
                  "the program follows the ABI %s, in which %s has another layout than on this "
                  "host; compile it with --host-abi=%s",
                  cj_abi_name(program->abi), what, cj_abi_name(CJ_OWN_ABI));
}

cudajit_error *cudajit_module_load(cudajit_device *device, cudajit_program *program,
                                   cudajit_module **module) {
  CJ_RESULT(module);
  CJ_REQUIRE(device);
  CJ_REQUIRE(program);
  CJ_TRY(refuse_to_load(device, program));
  size_t count = cudajit_program_kernel_count(program);
  cudajit_module *made = calloc(1, sizeof *made + count * sizeof made->kernels[0]);
  if (!made) return cj_out_of_memory();
  made->device = cj_device_retain(device);
  atomic_init(&made->references, 1);
  cj_program_retain(program);
  made->program = program;
  for (size_t i = 0; i < count; i++) {
    made->kernels[i].module = made;
    made->kernels[i].info = &program->kernels[i];
    for (size_t k = 0; k < program->kernels[i].param_count; k++)
      made->kernels[i].has_opencl_arguments |=
          program->kernels[i].params[k]->kind > CUDAJIT_KIND_POINTER;
  }
  cj_float_mode hosts_mode = cj_use_default_float_mode();
  cudajit_error *error = device->backend->module_load(made);
  cj_set_float_mode(hosts_mode);
  if (error) cudajit_module_release(made);
  else *module = made;
  return error;
}

// The best code is that for the newest GPU. For the same GPU, architecture-specific code beats
// family-specific code, which beats portable code. After that the newer PTX version wins, or the
// higher level of the CPU. Before all of that comes this host's own ABI.
static unsigned rank(const cudajit_program *program) {
  cj_target target = program->target;
  cj_target gpu = cj_target_cuda_model(target);
  unsigned variant = gpu.variant == 'a' ? 2 : gpu.variant == 'f';
  return (program->abi == CJ_OWN_ABI) * 1000000U + (gpu.sm * 3 + variant) * 1000 + gpu.ptx +
         target.level;
}

cudajit_error *cudajit_module_load_best(cudajit_device *device, cudajit_program *const *programs,
                                        size_t count, cudajit_module **module) {
  CJ_RESULT(module);
  CJ_REQUIRE(device);
  CJ_REQUIRE(programs);
  if (!count) return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: count is 0", __func__);
  cudajit_program *best = NULL;
  cudajit_program *oldest = programs[0];
  for (size_t i = 0; i < count; i++) {
    CJ_REQUIRE(programs[i]);
    cudajit_error *refusal = refuse_to_load(device, programs[i]);
    if (!refusal && (!best || rank(programs[i]) > rank(best))) best = programs[i];
    if (rank(programs[i]) < rank(oldest)) oldest = programs[i];
    cudajit_error_free(refusal);
  }
  // If no program fits, we load the least demanding one, so that its error says why.
  return cudajit_module_load(device, best ? best : oldest, module);
}

const cudajit_program *cudajit_module_program(const cudajit_module *module) {
  return module ? module->program : NULL;
}

cudajit_error *cudajit_module_kernel(cudajit_module *module, const char *name,
                                     cudajit_kernel **kernel) {
  CJ_RESULT(kernel);
  CJ_REQUIRE(module);
  const cudajit_kernel_info *info;
  CJ_TRY(cudajit_program_find_kernel(module->program, name, &info));
  cudajit_kernel *found = &module->kernels[info - module->program->kernels];
  cj_lock_take(&module->lock);
  cudajit_error *error = found->is_open ? NULL : module->device->backend->kernel_open(found);
  found->is_open = !error;
  cj_lock_give(&module->lock);
  if (!error) *kernel = found;
  return error;
}

cudajit_error *cudajit_module_global(cudajit_module *module, const char *name, void **memory,
                                     size_t *size) {
  if (size) *size = 0;
  CJ_RESULT(memory);
  CJ_REQUIRE(module);
  const cudajit_global_info *info;
  CJ_TRY(cudajit_program_find_global(module->program, name, &info));
  CJ_TRY(module->device->backend->global_find(module, info->symbol, memory));
  if (size) *size = info->size;
  return NULL;
}

const char *cudajit_module_log(const cudajit_module *module) {
  return module && module->log ? module->log : "";
}

void *cudajit_module_native(const cudajit_module *module) { return module ? module->native : NULL; }

void cudajit_module_release(cudajit_module *module) {
  if (!module || atomic_fetch_sub(&module->references, 1) != 1) return;
  if (module->native) module->device->backend->module_unload(module);
  cudajit_program_release(module->program);
  cudajit_device_release(module->device);
  free(module->log);
  free(module);
}

cudajit_error *cudajit_program_assemble(const cudajit_program *program, cudajit_device *device,
                                        cudajit_program **assembled) {
  CJ_RESULT(assembled);
  CJ_REQUIRE(program);
  CJ_REQUIRE(device);
  CJ_TRY(device->backend->accepts(device, program));
  if (!device->backend->assemble || cj_program_is_only_cubin(program))
    return cudajit_program_restore(program->bytes.data, program->bytes.size, assembled);
  cj_float_mode hosts_mode = cj_use_default_float_mode();
  cudajit_error *error = device->backend->assemble(device, program, assembled);
  cj_set_float_mode(hosts_mode);
  return error;
}

const cudajit_kernel_info *cudajit_kernel_describe(const cudajit_kernel *kernel) {
  return kernel ? kernel->info : NULL;
}

const cudajit_kernel_usage *cudajit_kernel_resources(const cudajit_kernel *kernel) {
  return kernel ? &kernel->usage : NULL;
}

cudajit_error *cudajit_kernel_set_carveout(cudajit_kernel *kernel, int percent) {
  CJ_REQUIRE(kernel);
  if (percent < -1 || percent > 100)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: percent is %d; use 0 to 100, or -1",
                    __func__, percent);
  const cj_backend *backend = kernel->module->device->backend;
  return backend->kernel_set_carveout ? backend->kernel_set_carveout(kernel, percent) : NULL;
}

void *cudajit_kernel_native(const cudajit_kernel *kernel) { return kernel ? kernel->native : NULL; }
