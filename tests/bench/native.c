// The parts of the benchmark that need cudajit's own API. This file is built as a shared library,
// and its functions return NULL or an error message.
#include "cudajit.h"

#include <dlfcn.h>
#include <string.h>
#include <time.h>

#define TRY(call)                                                                                  \
  do {                                                                                             \
    cudajit_error *error = (call);                                                                 \
    if (error) return cudajit_error_message(error);                                                \
  } while (0)

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static cudajit_error *compile(const char *source, const char *option, cudajit_program **program) {
  cudajit_compile_desc desc = {sizeof desc, .source = source, .target = "sm_90", .options = &option,
                               .option_count = 1};
  return cudajit_compile(&desc, program);
}

// NOLINTBEGIN(misc-use-internal-linkage)
// Times specialising, and compiling again with -DBOUND. `values` holds pairs of an argument's index
// and an integer, and ends with a negative index.
const char *specialize(const char *source, const char *name, const int64_t *values,
                       const uint32_t block[3], const char **ptx, double seconds[2]) {
  cudajit_program *general;
  TRY(compile(source, "--keep-ir", &general));
  const cudajit_kernel_info *kernel;
  TRY(cudajit_program_find_kernel(general, name, &kernel));
  cudajit_binding bindings[8];
  cudajit_specialize_desc desc = {sizeof desc, .kernel = name, .bindings = bindings};
  memcpy(desc.block, block, sizeof desc.block);
  for (; *values >= 0; values += 2)
    bindings[desc.binding_count++] = (cudajit_binding){
        (size_t)*values, cudajit_arg_bytes(values + 1, (uint32_t)kernel->params[*values]->size)};

  cudajit_program *special;
  cudajit_program *again;
  double start = now();
  TRY(cudajit_specialize(general, &desc, &special));
  seconds[0] = now() - start;
  start = now();
  TRY(compile(source, "-DBOUND", &again));
  seconds[1] = now() - start;
  cudajit_program_release(again);
  cudajit_program_release(general);
  *ptx = cudajit_program_ptx(special, NULL);
  return NULL;
}

// For each round, this times one call of cuLaunchKernel, of cudajit_launch, and of cudajit_launch
// from a thread with no current context. A round is short enough never to fill the driver's queue.
const char *launch_times(const char *saxpy, size_t rounds, double (*seconds)[3]) {
  enum { CALLS = 200 };
  cudajit_device *device;
  cudajit_program *program;
  cudajit_module *module;
  cudajit_kernel *kernel;
  void *context;
  TRY(cudajit_device_open(NULL, &device));
  TRY(cudajit_device_native(device, &context));
  TRY(compile(saxpy, "", &program));
  TRY(cudajit_module_load(device, program, &module));
  TRY(cudajit_module_kernel(module, "saxpy", &kernel));

  void *driver = dlopen("libcuda.so.1", RTLD_NOW);
  int (*make_current)(void *) = (int (*)(void *))dlsym(driver, "cuCtxSetCurrent");
  typedef int launch_function(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                              unsigned, void *, void **, void **);
  launch_function *bare = (launch_function *)dlsym(driver, "cuLaunchKernel");
  void *function = cudajit_kernel_native(kernel);
  int n = 0;
  float a = 2;
  void *memory = NULL;
  for (size_t turn = 0; turn < 3 * rounds; turn++) {
    size_t way = turn % 3;
    make_current(way == 2 ? NULL : context);
    double start = now();
    for (int i = 0; i < CALLS && way == 0; i++)
      if (bare(function, 1, 1, 1, 32, 1, 1, 0, NULL,
               (void *[]){&n, &a, (void *)&memory, (void *)&memory}, NULL))
        return "cuLaunchKernel failed";
    for (int i = 0; i < CALLS && way != 0; i++) {
      cudajit_launch_desc desc = {sizeof desc, .grid = {1}, .block = {32}};
      cudajit_arg args[] = {cudajit_arg_i32(n), cudajit_arg_f32(a), cudajit_arg_pointer(memory),
                            cudajit_arg_pointer(memory)};
      TRY(cudajit_launch(kernel, &desc, args, 4));
    }
    seconds[turn / 3][way] = (now() - start) / CALLS;
    TRY(cudajit_device_synchronize(device));
  }
  make_current(context);
  return NULL;
}
// NOLINTEND(misc-use-internal-linkage)
