// What the run-time API says about a lost context, a view of memory, and the sizes of a launch.
#include "device.h"

static cudajit_kernel *mock_kernel(void) {
  setenv("CUDAJIT_DRIVER", MOCK_DRIVER, 1);
  return kernel_of(load_source("__global__ void k() {}", NULL, NULL), "k");
}

// These are the results that cuda.h describes as the end of a process's use of CUDA.
TEST(driver_results_that_lose_the_context) {
  static const int results[] = {226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
  setenv("CUDAJIT_DRIVER", MOCK_DRIVER, 1);
  for (size_t i = 0; i < COUNT(results); i++) {
    OK(cudajit_device_open("cuda", &device));
    setenv("MOCK_FAIL", format("cuCtxSynchronize %d", results[i]), 1);
    cudajit_error *error = cudajit_device_synchronize(device);
    CHECK_EQUAL(cudajit_error_driver_code(error), results[i]);
    CHECK_EQUAL(!!strstr(cudajit_error_message(error), "a kernel faulted"), results[i] < 800);
    FAILS(error, KERNEL_FAULT, "The context is lost");
    FAILS(cudajit_alloc(device, 1, &(void *){NULL}), KERNEL_FAULT, "The context is lost");
  }
}

static cudajit_error *view(char *memory, size_t width, size_t height, size_t pitch) {
  const cudajit_image_desc desc = {
      .width = width, .height = height, .memory = memory, .pitch = pitch};
  return cudajit_image_create(device, &desc, &(cudajit_image *){NULL});
}

// The memory has 4,096 bytes, and a texel has 4.
static void check_views(char *memory) {
  OK(view(memory, 1024, 0, 0));
  FAILS(view(memory, 1025, 0, 0), INVALID_ARGUMENT, "4100 bytes do not lie within one allocation");
  FAILS(view(memory + 512, 1024, 0, 0), INVALID_ARGUMENT, "within one allocation");
  OK(view(memory, 128, 2, 3584));
  FAILS(view(memory, 129, 2, 3584), INVALID_ARGUMENT, "within one allocation");
  FAILS(view(memory, 16, 65, 0), INVALID_ARGUMENT, "within one allocation");
  FAILS(view(memory, 16, 2, 32), INVALID_ARGUMENT, "pitch is 32, and a row has 64 bytes");
  FAILS(view(memory, SIZE_MAX / 4 + 2, 0, 0), INVALID_ARGUMENT, "larger than any memory");
  FAILS(view(memory, 1, 3, SIZE_MAX / 2 + 1), INVALID_ARGUMENT, "larger than any memory");
}

ANY_DEVICE_TEST(views_lie_within_their_memory) { need_device(), check_views(poisoned(4096)); }

TEST(driver_says_how_large_a_views_memory_is) {
  mock_kernel();
  check_views((char *)65536);
}

static uint32_t resident(cudajit_kernel *kernel, uint32_t threads) {
  uint32_t blocks;
  OK(cudajit_kernel_resident_blocks(kernel, threads, 0, &blocks));
  return blocks;
}

TEST(driver_counts_resident_blocks_in_clusters) {
  cudajit_kernel *kernel = mock_kernel();
  CHECK_EQUAL(resident(kernel, 64), 20);
  setenv("MOCK_CLUSTER", "4", 1);
  CHECK_EQUAL(resident(kernel, 64), 12);
}

TEST(driver_of_opencl_limits_the_suggested_block) {
  setenv("CUDAJIT_OPENCL", MOCK_DRIVER, 1);
  unsetenv("CUDAJIT_TEST_OPENCL");
  on_opencl = true;
  uint32_t threads;
  OK(cudajit_kernel_suggest_block(mock_kernel(), 0, &threads));
  CHECK_EQUAL(threads, 96);
}

TEST(gpu_runs_its_resident_clusters_at_once) {
  cudajit_module *module =
      load_source("__global__ void __cluster_dims__(8, 1, 1) k(int *n) { atomicAdd(n, 1); }"
                  "__global__ void __block_size__((32, 2, 1), (4, 1, 1)) sized() {}",
                  LIST("-arch=sm_90"), NULL);
  cudajit_kernel *kernel = kernel_of(module, "k");
  uint32_t blocks = resident(kernel, 1024);
  CHECK(blocks && blocks % 8 == 0);
  void *count = to_device(&(int){0}, sizeof(int));
  OK(cudajit_launch(kernel, SHAPE(.grid = {blocks}, .block = {1024}, .cooperative = 1),
                    ARGS(POINTER(count))));
  CHECK_EQUAL(*(int *)from_device(count, sizeof(int)), blocks * 1024);
  blocks = resident(kernel_of(module, "sized"), 64);
  CHECK(blocks && blocks % 4 == 0);
}
