// A host that calls the driver itself.
#include "device.h"

static const char counting[] = "__global__ void count(int *total, int step) { *total += step; }";

static int total_at(const void *memory) { return *(int *)from_device(memory, sizeof(int)); }

TEST(gpu_uses_the_primary_context_and_leaves_the_current_one) {
  cudajit_kernel *kernel = kernel_of(load_source(counting, NULL, NULL), "count");
  void *total = poisoned(sizeof(int));
  CHECK(current_context() == NULL);
  void *ours, *primary = NULL, *other = NULL;
  OK(cudajit_device_native(device, &ours));
  DRIVER("cuDevicePrimaryCtxRetain", W(&primary), 0);
  CHECK(ours == primary);

  DRIVER("cuCtxCreate_v2", W(&other), 0, 0);
  OK(cudajit_launch(kernel, LINE(1, 1), ARGS(POINTER(total), cudajit_arg_i32(5))));
  CHECK_EQUAL(total_at(total), 4);
  CHECK(current_context() == other);
}

TEST(gpu_works_in_the_hosts_context_and_stream) {
  need_device();
  void *context = NULL, *native = NULL, *total = NULL, *wrapped;
  DRIVER("cuCtxCreate_v2", W(&context), 0, 0);
  DRIVER("cuStreamCreate", W(&native), 1);
  DRIVER("cuMemAlloc_v2", W(&total), sizeof(int));
  OK(cudajit_device_wrap_cuda(NULL, &device));
  OK(cudajit_device_native(device, &wrapped));
  CHECK(wrapped == context);
  CHECK_TEXT(cudajit_device_describe(device)->id, "cuda:0");
  cudajit_stream *stream;
  OK(cudajit_stream_wrap(device, native, &stream));
  cudajit_module *module = load_source(counting, NULL, NULL);
  cudajit_kernel *kernel = kernel_of(module, "count");

  OK(cudajit_fill(device, total, 0, sizeof(int), stream));
  OK(cudajit_launch(kernel, SHAPE(.grid = {1}, .block = {1}, .stream = stream),
                    ARGS(POINTER(total), cudajit_arg_i32(30))));
  int step = 12;
  void *args[] = {(void *)&total, &step};
  DRIVER("cuLaunchKernel", W(cudajit_kernel_native(kernel)), 1, 1, 1, 1, 1, 1, 0, W(native),
         W(args));
  void *function = NULL;
  DRIVER("cuModuleGetFunction", W(&function), W(cudajit_module_native(module)),
         W(cudajit_kernel_describe(kernel)->symbol));
  CHECK(function == cudajit_kernel_native(kernel));

  // The host's context and stream must survive the release of our handles.
  cudajit_stream_release(stream);
  cudajit_device_release(device);
  DRIVER("cuStreamSynchronize", W(native));
  cudajit_module_release(module);
  int result = 0;
  DRIVER("cuMemcpyDtoH_v2", W(&result), W(total), sizeof result);
  CHECK_EQUAL(result, 42);
}

TEST(gpu_launches_are_captured_into_a_graph) {
  cudajit_kernel *kernel = kernel_of(load_source(counting, NULL, NULL), "count");
  void *total = poisoned(sizeof(int)), *context, *graph = NULL, *runnable = NULL;
  cudajit_stream *stream;
  OK(cudajit_stream_create(device, &stream));
  OK(cudajit_device_native(device, &context));
  DRIVER("cuCtxSetCurrent", W(context));
  void *native = cudajit_stream_native(stream);

  DRIVER("cuStreamBeginCapture_v2", W(native), 0);
  size_t most_shared = cudajit_device_describe(device)->max_shared_bytes;
  for (int step = 1; step <= 4; step++)
    OK(cudajit_launch(
        kernel, SHAPE(.grid = {1}, .block = {1}, .shared_bytes = most_shared, .stream = stream),
        ARGS(POINTER(total), cudajit_arg_i32(step))));
  DRIVER("cuStreamEndCapture", W(native), W(&graph));
  CHECK_EQUAL(total_at(total), -1);
  DRIVER("cuGraphInstantiate_v2", W(&runnable), W(graph));
  for (int i = 0; i < 3; i++) DRIVER("cuGraphLaunch", W(runnable), W(native));
  CHECK_EQUAL(total_at(total), 29);
}
