// Memory, streams, events, cubins and errors on a real GPU.
#include "device.h"

#include <pthread.h>

enum { N = 1 << 16, SIZE = N * sizeof(int) };
static const char adding[] = "__global__ void __launch_bounds__(256) add(int *values, int amount) {"
                             "  values[blockIdx.x * blockDim.x + threadIdx.x] += amount; }";

static cudajit_error *add(cudajit_kernel *kernel, void *values, int amount,
                          cudajit_stream *stream) {
  return cudajit_launch(kernel, SHAPE(.grid = {N / 256}, .block = {256}, .stream = stream),
                        ARGS(POINTER(values), cudajit_arg_i32(amount)));
}

// Poisoned memory holds -1.
static void check_all(const int *values, int expected) {
  for (int i = 0; i < N; i++) CHECK_EQUAL(values[i], expected);
}

ANY_DEVICE_TEST(streams_keep_their_order_through_events) {
  cudajit_module *module = load_source(adding, NULL, NULL);
  cudajit_kernel *kernel = kernel_of(module, "add");
  cudajit_stream *first, *second;
  cudajit_event *start, *middle;
  OK(cudajit_stream_create(device, &first));
  OK(cudajit_stream_create(device, &second));
  OK(cudajit_event_create(device, &start));
  OK(cudajit_event_create(device, &middle));
  void *values = poisoned(SIZE), *copy = poisoned(SIZE), *pinned;
  OK(cudajit_alloc_pinned(device, SIZE, &pinned));
  memset(pinned, 0, SIZE);
  double milliseconds;
  int done;

  OK(cudajit_event_record(start, first));
  OK(cudajit_upload(device, values, pinned, SIZE, first));
  for (int i = 1; i <= 200; i++) OK(add(kernel, values, i, first));
  OK(cudajit_event_record(middle, first));
  OK(cudajit_stream_wait(second, middle));
  OK(cudajit_copy(device, copy, values, SIZE, second));
  OK(cudajit_download(device, pinned, copy, SIZE, second));
  OK(cudajit_stream_synchronize(second));
  check_all(pinned, 200 * 201 / 2);
  OK(cudajit_event_query(middle, &done));
  OK(cudajit_event_elapsed(start, middle, &milliseconds));
  CHECK(done && milliseconds > 0);

  OK(cudajit_free(device, values));
  OK(cudajit_free(device, copy));
  OK(cudajit_free_pinned(device, pinned));
  cudajit_device_release(device);
  cudajit_stream_release(first);
  cudajit_module_release(module);
  cudajit_event_release(start);
  OK(cudajit_stream_synchronize(second));
  cudajit_event_release(middle);
  cudajit_stream_release(second);
}

static void *add_on_own_stream(void *module) {
  cudajit_stream *stream;
  OK(cudajit_stream_create(device, &stream));
  void *values = poisoned(SIZE);
  int amount = 3;
  for (int i = 0; i < 100; i++)
    OK(cudajit_launch_unchecked(kernel_of(module, "add"),
                                SHAPE(.grid = {N / 256}, .block = {256}, .stream = stream),
                                (void *[]){(void *)&values, &amount}));
  check_all(from_device(values, SIZE), 299);
  return NULL;
}

ANY_DEVICE_TEST(threads_share_a_module) {
  cudajit_module *module = load_source(adding, NULL, NULL);
  pthread_t threads[8];
  for (size_t i = 0; i < COUNT(threads); i++)
    CHECK(pthread_create(&threads[i], NULL, add_on_own_stream, module) == 0);
  for (size_t i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
}

TEST(gpu_cubin_runs_after_saving) {
  need_device();
  cudajit_program *assembled, *restored;
  OK(cudajit_program_assemble(compile(adding, LIST("-arch=native", "--strip")), device,
                              &assembled));
  size_t size;
  const void *cubin = cudajit_program_cubin(assembled, &size);
  CHECK(size > 500 && memcmp(cubin, "\177ELF", 4) == 0);
  const void *bytes = cudajit_program_save(assembled, &size);
  OK(cudajit_program_restore(bytes, size, &restored));
  cudajit_module *module;
  OK(cudajit_module_load(device, restored, &module));
  void *values = poisoned(SIZE);
  OK(add(kernel_of(module, "add"), values, 8, NULL));
  check_all(from_device(values, SIZE), 7);
}

TEST(gpu_runs_the_program_of_format_1) {
  need_device();
  size_t size;
  const char *bytes = read_file("fixtures/format-1.cjp", &size);
  cudajit_program *program;
  cudajit_module *module;
  OK(cudajit_program_restore(bytes, size, &program));
  OK(cudajit_module_load(device, program, &module));
  void *value = to_device(&(float){3}, sizeof(float));
  OK(cudajit_launch(kernel_of(module, "scale<Real>"), LINE(1, 1),
                    ARGS(POINTER(value), cudajit_arg_f32(5))));
  CHECK_NEAR(*(float *)from_device(value, sizeof(float)), 16, 0);
}

TEST(gpu_runs_the_oldest_target) {
  cudajit_kernel *kernel = kernel_of(load_source(adding, LIST("-arch=sm_50+ptx70"), NULL), "add");
  void *values = poisoned(SIZE);
  OK(add(kernel, values, 5, NULL));
  check_all(from_device(values, SIZE), 4);
}

TEST(gpu_error_that_leaves_the_context_alive) {
  cudajit_kernel *kernel = kernel_of(load_source(adding, NULL, NULL), "add");
  void *values = poisoned(SIZE), *memory;
  FAILS(cudajit_launch(kernel, LINE(1, 512), ARGS(POINTER(values), cudajit_arg_i32(1))),
        LAUNCH_SIZE, "at most 256");
  FAILS(cudajit_alloc(device, (size_t)1 << 45, &memory), OUT_OF_MEMORY, "device memory");
  FAILS(cudajit_fill(device, values, 0, (size_t)1 << 40, NULL), DRIVER, "within one allocation");
  cudajit_module *module;
  cudajit_program *program;
  CHECK(!cudajit_compile(
      &(cudajit_compile_desc){.source = "__global__ void k() { asm(\"nonsense;\"); }"}, &program));
  FAILS(cudajit_module_load(device, program, &module), DRIVER, "nonsense");
  OK(add(kernel, values, 2, NULL));
  check_all(from_device(values, SIZE), 1);
}

TEST(gpu_error_of_a_kernel_that_faults) {
  cudajit_kernel *kernel = kernel_of(load_source(adding, NULL, NULL), "add");
  OK(add(kernel, NULL, 1, NULL));
  cudajit_error *error = cudajit_device_synchronize(device);
  CHECK_EQUAL(cudajit_error_driver_code(error), 700);
  FAILS(error, KERNEL_FAULT, "illegal memory access");
  void *memory;
  FAILS(cudajit_alloc(device, 4, &memory), KERNEL_FAULT, "context is lost");
}

TEST(gpu_error_when_it_is_hidden) {
  setenv("CUDA_VISIBLE_DEVICES", "", 1);
  cudajit_error *error = cudajit_device_open(NULL, &device);
  if (cudajit_error_code(error) == CUDAJIT_ERROR_NO_DRIVER) need_device();
  FAILS(error, NO_DEVICE, "CUDA_VISIBLE_DEVICES");
}
