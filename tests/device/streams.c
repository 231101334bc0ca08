// The kinds of streams, calls of the host, graphs and dependent launches.
#include "device.h"

#include <stdatomic.h>
#include <unistd.h>

// The digits of the result show which launches ran, and in which order.
static const char digits[] =
    "__global__ void append(int *number, int digit) { *number = 10 * *number + digit; }";

static cudajit_stream *new_stream(uint32_t flags, int32_t priority) {
  cudajit_stream *stream;
  OK(cudajit_stream_create_with(device, &(cudajit_stream_desc){0, flags, priority}, &stream));
  return stream;
}

static void append(cudajit_kernel *kernel, cudajit_stream *stream, void *number, int digit) {
  OK(cudajit_launch(kernel, SHAPE(.grid = {1}, .block = {1}, .stream = stream),
                    ARGS(POINTER(number), cudajit_arg_i32(digit))));
}

static int *pinned_int(int value) {
  void *memory;
  OK(cudajit_alloc_pinned(device, sizeof value, &memory));
  return memcpy(memory, &value, sizeof value);
}

static int int_at(const void *memory) { return *(int *)from_device(memory, sizeof(int)); }

static void append_nine(void *number) { *(int *)number = 10 * *(int *)number + 9; }

ANY_DEVICE_TEST(calls_of_the_host_keep_their_place_in_a_stream) {
  cudajit_kernel *kernel = kernel_of(load_source(digits, NULL, NULL), "append");
  cudajit_stream *stream = new_stream(CUDAJIT_STREAM_NON_BLOCKING, -100);
  int *host = pinned_int(0);
  void *number = to_device(host, sizeof *host);
  append(kernel, stream, number, 1);
  OK(cudajit_download(device, host, number, sizeof *host, stream));
  OK(cudajit_stream_call(stream, append_nine, host));
  OK(cudajit_upload(device, number, host, sizeof *host, stream));
  append(kernel, stream, number, 2);
  for (int done = 0; !done;) OK(cudajit_stream_query(stream, &done));
  CHECK_EQUAL(int_at(number), 192);
  FAILS(cudajit_stream_create_with(device, &(cudajit_stream_desc){.flags = 2}, &stream),
        INVALID_ARGUMENT, "unknown bit");
}

static void wait_for_flag(void *flag) {
  while (!*(atomic_int *)flag) usleep(1000);
}

TEST(gpu_default_stream_does_not_wait_for_a_non_blocking_one) {
  need_device();
  cudajit_stream *stream = new_stream(CUDAJIT_STREAM_NON_BLOCKING, -1), *standard;
  int priority = 0, done = 1;
  DRIVER("cuStreamGetPriority", W(cudajit_stream_native(stream)), W(&priority));
  CHECK_EQUAL(priority, -1);
  OK(cudajit_stream_wrap(device, NULL, &standard));
  atomic_int flag = 0;
  OK(cudajit_stream_call(stream, wait_for_flag, &flag));
  OK(cudajit_stream_query(stream, &done));
  CHECK_EQUAL(done, 0);
  OK(cudajit_stream_query(standard, &done));
  flag = 1;
  CHECK_EQUAL(done, 1);
  OK(cudajit_stream_synchronize(stream));
}

ANY_DEVICE_TEST(graphs_replay_their_work_and_outlive_their_handles) {
  cudajit_module *module = load_source(digits, NULL, NULL);
  cudajit_kernel *kernel = kernel_of(module, "append");
  cudajit_stream *first = new_stream(CUDAJIT_STREAM_NON_BLOCKING, 0), *second = new_stream(0, 0);
  cudajit_event *forked, *joined;
  OK(cudajit_event_create(device, &forked));
  OK(cudajit_event_create(device, &joined));
  int *host = pinned_int(7);
  void *number = poisoned(sizeof *host);

  cudajit_graph *graph;
  OK(cudajit_capture_begin(first));
  OK(cudajit_upload(device, number, host, sizeof *host, first));
  append(kernel, first, number, 1);
  OK(cudajit_event_record(forked, first));
  OK(cudajit_stream_wait(second, forked));
  append(kernel, second, number, 2);
  OK(cudajit_event_record(joined, second));
  OK(cudajit_stream_wait(first, joined));
  OK(cudajit_download(device, host, number, sizeof *host, first));
  OK(cudajit_stream_call(first, append_nine, host));
  FAILS(cudajit_capture_end(second, &graph), INVALID_ARGUMENT, "has begun no capture");
  OK(cudajit_capture_end(first, &graph));
  CHECK_EQUAL(int_at(number), -1);
  cudajit_module_release(module);
  cudajit_stream_release(first);
  cudajit_event_release(forked);

  *host = 3;
  OK(cudajit_graph_launch(graph, second));
  OK(cudajit_stream_synchronize(second));
  CHECK_EQUAL(*host, 3129);
  OK(cudajit_graph_launch(graph, NULL));
  OK(cudajit_device_synchronize(device));
  CHECK_EQUAL(*host, 3129129);
  cudajit_graph_release(graph);
  cudajit_stream_release(second);
  cudajit_event_release(joined);
}

ANY_DEVICE_TEST(captures_refuse_what_cannot_be_recorded) {
  cudajit_kernel *kernel = kernel_of(load_source(digits, NULL, NULL), "append");
  cudajit_stream *stream = new_stream(0, 0);
  void *number = to_device(&(int){0}, sizeof(int)), *memory;
  cudajit_event *event;
  cudajit_graph *graph;
  int done;
  OK(cudajit_event_create(device, &event));
  FAILS(cudajit_capture_end(stream, &graph), INVALID_ARGUMENT, "has begun no capture");
  OK(cudajit_capture_begin(stream));
  FAILS(cudajit_capture_begin(stream), INVALID_ARGUMENT, "is capturing");
  FAILS(cudajit_stream_synchronize(stream), INVALID_ARGUMENT, "is capturing");
  FAILS(cudajit_stream_query(stream, &done), INVALID_ARGUMENT, "is capturing");
  FAILS(cudajit_stream_alloc(stream, 4, &memory), INVALID_ARGUMENT, "is capturing");
  OK(cudajit_event_record(event, stream));
  FAILS(cudajit_event_synchronize(event), INVALID_ARGUMENT, "recorded in a capture");
  append(kernel, stream, number, 4);
  OK(cudajit_capture_end(stream, &graph));
  OK(cudajit_graph_launch(graph, stream));
  OK(cudajit_event_record(event, stream));
  OK(cudajit_event_synchronize(event));

  // Releasing a stream ends its capture, and drops the work.
  OK(cudajit_capture_begin(stream));
  append(kernel, stream, number, 5);
  cudajit_stream_release(stream);
  CHECK_EQUAL(int_at(number), 4);
}

// The first kernel waits for a sign of the second, which it gets only if the two overlap.
TEST(gpu_dependent_launch_starts_early) {
  cudajit_module *module =
      load_source("#include <cuda_device_runtime_api.h>\n"
                  "__global__ void first(volatile int *p) {\n"
                  "#if __CUDA_ARCH__ >= 900\n"
                  "  cudaTriggerProgrammaticLaunchCompletion();\n"
                  "#endif\n"
                  "  for (long long end = clock64() + 2000000000; !p[0] && clock64() < end;) {}\n"
                  "  p[1] = 20 + p[0];\n"
                  "}\n"
                  "__global__ void second(volatile int *p) {\n"
                  "  p[0] = 1;\n"
                  "  __threadfence();\n"
                  "#if __CUDA_ARCH__ >= 900\n"
                  "  cudaGridDependencySynchronize();\n"
                  "#endif\n"
                  "  p[2] = 2 * p[1];\n"
                  "}",
                  NULL, NULL);
  cudajit_kernel *first = kernel_of(module, "first"), *second = kernel_of(module, "second");
  cudajit_stream *stream = new_stream(0, 0);
  int *p = to_device((int[3]){0}, sizeof(int[3]));
  OK(cudajit_launch(first, SHAPE(.grid = {1}, .block = {1}, .stream = stream), ARGS(POINTER(p))));
  OK(cudajit_launch(
      second, SHAPE(.grid = {1}, .block = {1}, .stream = stream, .flags = CUDAJIT_LAUNCH_DEPENDENT),
      ARGS(POINTER(p))));
  CHECK_EQUAL(int_at(p + 2), cudajit_device_describe(device)->compute_major >= 9 ? 42 : 40);
}

ANY_DEVICE_TEST(kernels_tell_what_they_use) {
  cudajit_module *module = load_source("__constant__ int table[25];\n"
                                       "__global__ void __launch_bounds__(96) k(int *p) {\n"
                                       "  __shared__ int tile[96];\n"
                                       "  int own[500];\n"
                                       "  for (int i = 0; i < 500; i++) own[i] = p[i];\n"
                                       "  tile[threadIdx.x] = own[p[0]] + table[p[1]];\n"
                                       "  __syncthreads();\n"
                                       "  p[500 + threadIdx.x] = tile[95 - threadIdx.x];\n"
                                       "}",
                                       NULL, NULL);
  cudajit_kernel *kernel = kernel_of(module, "k");
  const cudajit_kernel_usage *usage = cudajit_kernel_resources(kernel);
  CHECK(usage->shared_bytes >= 384 && usage->shared_bytes <= 512);
  if (!on_opencl) CHECK_EQUAL(usage->max_threads, 96);
  OK(cudajit_kernel_set_carveout(kernel, 50));
  FAILS(cudajit_kernel_set_carveout(kernel, 101), INVALID_ARGUMENT, "0 to 100");
  FAILS(cudajit_launch(kernel, SHAPE(.grid = {1}, .block = {96}, .flags = 2), ARGS(POINTER(NULL))),
        INVALID_ARGUMENT, "unknown bit");
  if (on_cpu || on_opencl) return;
  CHECK(usage->registers >= 4 && usage->registers <= 255);
  CHECK(usage->local_bytes >= 2000 && usage->local_bytes <= 2100);
  CHECK_EQUAL(usage->constant_bytes, 100);
  int percent = 0;
  DRIVER("cuFuncGetAttribute", W(&percent), 9, W(cudajit_kernel_native(kernel)));
  CHECK_EQUAL(percent, 50);
}
