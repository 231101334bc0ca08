// Loads PTX and cubins into the driver, and has the driver assemble PTX.
#include "base/error.h"
#include "run/cuda/cuda.h"

#include <stdlib.h>
#include <string.h>

enum {
  JIT_INFO_LOG = 3,
  JIT_INFO_LOG_SIZE = 4,
  JIT_ERROR_LOG = 5,
  JIT_ERROR_LOG_SIZE = 6,
  JIT_VERBOSE = 12,
  JIT_INPUT_PTX = 1,
  LOG_SIZE = 4096
};

// The options that make the driver's assembler write logs. `text` says why it rejects a program.
typedef struct {
  unsigned count;
  int keys[5];
  void *values[5];
  char text[LOG_SIZE];
} error_log;

static void add_option(error_log *log, int key, uintptr_t value) {
  log->keys[log->count] = key;
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes numbers in a pointer's place
  log->values[log->count++] = (void *)value;
}

static void start_log(error_log *log) {
  *log = (error_log){0};
  add_option(log, JIT_ERROR_LOG, (uintptr_t)log->text);
  add_option(log, JIT_ERROR_LOG_SIZE, LOG_SIZE - 1);
}

// The assembler writes a few lines about each kernel and function, and names it twice.
static size_t room_for_report(const cudajit_program *program) {
  enum { FOR_FUNCTIONS = 16 << 10, FOR_EACH_KERNEL = 512 };
  size_t size = FOR_FUNCTIONS;
  for (size_t i = 0; i < cudajit_program_kernel_count(program); i++)
    size += FOR_EACH_KERNEL + 2 * strlen(program->kernels[i].symbol);
  return size;
}

// A cubin runs on the later GPUs of its own generation too.
static cudajit_error *accepts_cubin(const cudajit_device *device, uint64_t sm) {
  if (sm / 10 == device->info.compute_major && sm <= cj_cuda_sm(device)) return NULL;
  return cj_error(CUDAJIT_ERROR_TARGET,
                  "the cubin is for sm_%u, which %s (sm_%u) cannot run; import PTX instead",
                  (unsigned)sm, device->name, cj_cuda_sm(device));
}

cudajit_error *cj_cuda_accepts(const cudajit_device *device, const cudajit_program *program) {
  if (cj_program_is_only_cubin(program)) return accepts_cubin(device, program->cubin_sm);
  if (!cj_target_fits_gpu(program->target, cj_cuda_sm(device)))
    return cj_error(CUDAJIT_ERROR_TARGET,
                    "the program is for %s, which %s (sm_%u) cannot run; compile it for %s",
                    program->target_name, device->name, cj_cuda_sm(device), device->target);
  unsigned needed = cj_target_first_driver(program->target);
  unsigned have = device->info.driver_version;
  if (needed <= have) return NULL;
  return cj_error(CUDAJIT_ERROR_DRIVER_TOO_OLD,
                  "the program is for %s, which needs a driver for CUDA %u.%u, and this one is for "
                  "%u.%u; update the driver, or compile for %s",
                  program->target_name, needed / 1000, needed % 1000 / 10, have / 1000,
                  have % 1000 / 10, device->target);
}

cudajit_error *cj_cuda_module_load(cudajit_module *module) {
  const cudajit_program *program = module->program;
  cudajit_device *device = module->device;
  bool use_cubin = cj_program_is_only_cubin(program) ||
                   (program->cubin && program->cubin_sm == cj_cuda_sm(device) &&
                    program->cubin_driver <= device->info.driver_version);
  error_log log;
  start_log(&log);
  if (!use_cubin) {
    size_t size = room_for_report(program);
    if (!(module->log = calloc(size + 1, 1))) return cj_out_of_memory();
    add_option(&log, JIT_INFO_LOG, (uintptr_t)module->log);
    add_option(&log, JIT_INFO_LOG_SIZE, size);
    add_option(&log, JIT_VERBOSE, 1);
  }
  void *native = NULL;
  int result = CJ_IN_CONTEXT(
      device, cj_cu.cuModuleLoadDataEx(&native, use_cubin ? program->cubin : program->ptx,
                                       log.count, log.keys, log.values));
  if (!result) module->native = native;
  return cj_driver_check(result, "load the program", log.text);
}

static int make_cubin(const cudajit_program *program, error_log *log, cj_buffer *cubin) {
  void *linker = NULL;
  int result = cj_cu.cuLinkCreate_v2(log->count, log->keys, log->values, &linker);
  if (result) return result;
  result = cj_cu.cuLinkAddData_v2(linker, JIT_INPUT_PTX, program->ptx, program->ptx_size + 1,
                                  "program", 0, NULL, NULL);
  void *bytes = NULL;
  size_t size = 0;
  if (!result) result = cj_cu.cuLinkComplete(linker, &bytes, &size);
  if (!result) cj_buffer_append(cubin, bytes, size);
  cj_cu.cuLinkDestroy(linker);
  return result;
}

cudajit_error *cj_cuda_assemble(cudajit_device *device, const cudajit_program *program,
                                cudajit_program **assembled) {
  error_log log;
  start_log(&log);
  cj_buffer cubin = {0};
  int result = CJ_IN_CONTEXT(device, make_cubin(program, &log, &cubin));
  cudajit_error *error = cj_driver_check(result, "assemble the program", log.text);
  if (!error)
    error = cubin.failed ? cj_out_of_memory()
                         : cj_program_with_cubin(program, &cubin, cj_cuda_sm(device),
                                                 device->info.driver_version, assembled);
  cj_buffer_free(&cubin);
  return error;
}
