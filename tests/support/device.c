#include "device.h"

#include <math.h>

cudajit_device *device;
bool on_cpu, on_opencl;

static bool open_device(void) {
  const char *named = getenv("CUDAJIT_TEST_OPENCL");
  const char *id = on_cpu ? "cpu" : !on_opencl ? NULL : named ? named : "opencl";
  cudajit_error *error = device ? NULL : cudajit_device_open(id, &device);
  cudajit_code code = cudajit_error_code(error);
  bool absent = code == CUDAJIT_ERROR_NO_DRIVER || code == CUDAJIT_ERROR_STUB_DRIVER ||
                code == CUDAJIT_ERROR_NO_DEVICE;
  if (absent && !getenv("CUDAJIT_TEST_NEED_GPU")) cudajit_error_free(error);
  else OK(error);
  return !absent;
}

void need_device(void) {
  if (!open_device())
    skip(on_cpu ? "this processor has no AVX2" : on_opencl ? "NO OPENCL" : "NO GPU");
}

static cudajit_module *load_named(const char *path, const char *source, const char *const *options,
                                  const char *const *names) {
  cudajit_compile_desc desc = {.source = source,
                               .name = path,
                               .name_expressions = names,
                               .name_expression_count = list_length(names)};
  cudajit_program *program;
  if (on_cpu || on_opencl) need_device();
  if (!open_device()) {
    const char *targets = getenv("CUDAJIT_TEST_TARGETS");
    char *rest = format("%s", targets ? targets : "sm_75");
    while ((desc.target = strsep(&rest, " "))) OK(try_compile(desc, options, &program));
    skip("NO GPU; it compiles");
  }
  desc.target = cudajit_device_describe(device)->target;
  OK(try_compile(desc, options, &program));
  cudajit_module *module;
  OK(cudajit_module_load(device, program, &module));
  cudajit_program_release(program);
  return module;
}

cudajit_module *load_source(const char *source, const char *const *options,
                            const char *const *names) {
  return load_named("kernel.cu", source, options, names);
}

cudajit_module *load(const char *file, const char *const *options, const char *const *names) {
  const char *path = format("kernels/%s", file);
  return load_named(path, read_file(path, NULL), options, names);
}

cudajit_kernel *kernel_of(cudajit_module *module, const char *name) {
  cudajit_kernel *kernel;
  OK(cudajit_module_kernel(module, name, &kernel));
  return kernel;
}

void *poisoned(size_t size) {
  void *memory;
  OK(cudajit_alloc(device, size, &memory));
  OK(cudajit_fill(device, memory, 0xff, size, NULL));
  return memory;
}

void *to_device(const void *from, size_t size) {
  void *memory = poisoned(size);
  OK(cudajit_upload(device, memory, from, size, NULL));
  return memory;
}

void *from_device(const void *from, size_t size) {
  void *copy = allocate(size, 1);
  OK(cudajit_download(device, copy, from, size, NULL));
  return copy;
}

void call_driver(const char *name, const uintptr_t a[11]) {
  typedef uintptr_t w;
  cudajit_function function;
  OK(cudajit_driver_function(name, &function));
  int result = ((int (*)(w, w, w, w, w, w, w, w, w, w, w))function)(
      a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10]);
  if (result) FAIL("%s gave %d", name, result);
}

void *current_context(void) {
  void *context = NULL;
  DRIVER("cuCtxGetCurrent", W(&context));
  return context;
}

void check_near_at(const char *file, int line, double got, double expected, double tolerance) {
  if (!(fabs(got - expected) <= tolerance))
    fail_at(file, line, "got %.17g, expected %.17g within %g", got, expected, tolerance);
}
