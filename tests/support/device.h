// For the tests that run kernels.
#ifndef DEVICE_H
#define DEVICE_H

#include "test.h"

// The first GPU, or the device that a flag asks for, once a function below has opened it.
extern cudajit_device *device;
extern bool on_cpu, on_opencl;

// Defines two tests, gpu_NAME and cpu_NAME, that check both devices against the same expected
// values.
#define DEVICE_TEST(name)                                                                          \
  static void on_either_##name(void);                                                              \
  TEST(gpu_##name) { on_either_##name(); }                                                         \
  TEST(cpu_##name) { on_cpu = true, on_either_##name(); }                                          \
  static void on_either_##name(void)

// Like DEVICE_TEST, but also defines opencl_NAME. That runs on the OpenCL device that
// CUDAJIT_TEST_OPENCL names, or else on the first.
#define ANY_DEVICE_TEST(name)                                                                      \
  static void on_either_##name(void);                                                              \
  TEST(opencl_##name) { on_opencl = true, on_either_##name(); }                                    \
  DEVICE_TEST(name)

// Skips the test where there is no GPU, or fails it if CUDAJIT_TEST_NEED_GPU is set.
void need_device(void);
// Compiles for the device and loads. Without a GPU it compiles for each target in
// CUDAJIT_TEST_TARGETS (default sm_75) before it skips.
cudajit_module *load_source(const char *source, const char *const *options,
                            const char *const *names);
// Like load_source, for a file in tests/kernels.
cudajit_module *load(const char *file, const char *const *options, const char *const *names);
cudajit_kernel *kernel_of(cudajit_module *module, const char *name);

void *to_device(const void *from, size_t size);
// Allocates device memory filled with 0xff, so that an element that nobody writes stands out.
void *poisoned(size_t size);
void *from_device(const void *from, size_t size);

// Calls a function of the driver, which must succeed. Every argument is passed as a word, which
// suits the driver's integers and pointers alike.
#define W(value) ((uintptr_t)(value))
#define DRIVER(name, ...) call_driver(name, (uintptr_t[11]){__VA_ARGS__})
void call_driver(const char *name, const uintptr_t a[11]);
void *current_context(void);

#define ARGS(...)                                                                                  \
  (cudajit_arg[]){__VA_ARGS__}, sizeof((cudajit_arg[]){__VA_ARGS__}) / sizeof(cudajit_arg)
#define SHAPE(...) (&(cudajit_launch_desc){.struct_size = sizeof(cudajit_launch_desc), __VA_ARGS__})
#define LINE(blocks, threads) SHAPE(.grid = {blocks}, .block = {threads})
#define POINTER cudajit_arg_pointer

#define CHECK_NEAR(got, expected, tolerance)                                                       \
  check_near_at(__FILE__, __LINE__, got, expected, tolerance)
void check_near_at(const char *file, int line, double got, double expected, double tolerance);

#endif
