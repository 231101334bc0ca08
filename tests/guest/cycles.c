// Long-running hosts: memory use stays flat, and handles can be released in any order.
#include "device.h"

static size_t free_on_the_gpu(void) {
  if (on_cpu) return 0;
  void *context;
  size_t free = 0, total;
  OK(cudajit_device_native(device, &context));
  DRIVER("cuCtxSetCurrent", W(context));
  DRIVER("cuMemGetInfo_v2", W(&free), W(&total));
  return free;
}

static void cycle(int value) {
  char source[100];
  snprintf(source, sizeof source, "__global__ void k(int *p) { *p = %d; }", value % 50);
  cudajit_program *program;
  cudajit_module *module;
  void *memory;
  int got;
  OK(cudajit_compile(
      &(cudajit_compile_desc){.source = source, .target = cudajit_device_describe(device)->target},
      &program));
  OK(cudajit_module_load(device, program, &module));
  OK(cudajit_alloc(device, sizeof got, &memory));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1), ARGS(POINTER(memory))));
  OK(cudajit_download(device, &got, memory, sizeof got, NULL));
  CHECK_EQUAL(got, value % 50);
  OK(cudajit_free(device, memory));
  cudajit_program_release(program);
  cudajit_module_release(module);
}

// The limits allow for what the allocators cache, which is under 30 bytes a cycle in a long run.
// Other processes affect the GPU's free memory too, so this test runs by itself.
DEVICE_TEST(memory_stays_flat_over_whole_cycles_by_itself) {
  need_device();
  const char *samples = getenv("CUDAJIT_TEST_SAMPLES");
  for (int i = 0; i < 60; i++) cycle(i);
  size_t host = memory_in_use();
  size_t gpu = free_on_the_gpu();
  for (int i = 0; i < (samples ? strtol(samples, NULL, 10) : 200); i++) cycle(i);
  if (memory_in_use() > host + (256 << 10) || free_on_the_gpu() < gpu)
    FAIL("the host went from %zu to %zu bytes, and the GPU's free memory from %zu to %zu", host,
         memory_in_use(), gpu, free_on_the_gpu());
}

static struct {
  cudajit_program *program;
  cudajit_module *module;
  cudajit_stream *stream;
  cudajit_event *event;
  cudajit_image *image;
} held;

static void release_in_some_order(void) {
  for (unsigned left = 0x3f, which; left; left &= ~(1U << which)) {
    which = (unsigned)(random_bits() % 6);
    if (!(left >> which & 1)) continue;
    if (which == 0) cudajit_device_release(device), device = NULL;
    if (which == 1) cudajit_program_release(held.program);
    if (which == 2) cudajit_module_release(held.module);
    if (which == 3) cudajit_stream_release(held.stream);
    if (which == 4) cudajit_event_release(held.event);
    if (which == 5) cudajit_image_release(held.image);
  }
}

// Our atexit handler is registered first, so it runs after the driver's own.
DEVICE_TEST(handles_are_released_in_any_order_and_at_exit) {
  CHECK(!atexit(release_in_some_order));
  for (int round = 0; round < 6; round++) {
    release_in_some_order();
    need_device();
    held.program =
        compile("__global__ void k() {}", LIST("-arch", cudajit_device_describe(device)->target));
    OK(cudajit_module_load(device, held.program, &held.module));
    OK(cudajit_stream_create(device, &held.stream));
    OK(cudajit_event_create(device, &held.event));
    OK(cudajit_image_create(device, &(cudajit_image_desc){.width = 4}, &held.image));
    OK(cudajit_launch(kernel_of(held.module, "k"),
                      SHAPE(.grid = {1}, .block = {1}, .stream = held.stream), NULL, 0));
  }
}
