#include "device.h"

TEST(cache_keeps_machine_code_without_the_compiler) {
  setenv("CUDAJIT_DRIVER", MOCK_DRIVER, 1);
  setenv("MOCK_GPUS", "90", 1);
  need_device();
  cudajit_program *program = compile("__global__ void k() {}", NULL);
  for (int round = 0; round < 2; round++) {
    cudajit_cache *cache;
    cudajit_module *module;
    cudajit_cache_stats stats = {sizeof stats};
    OK(cudajit_cache_open(
        &(cudajit_cache_desc){sizeof(cudajit_cache_desc), .folder = scratch("cache")}, &cache));
    OK(cudajit_module_load_cached(device, program, cache, &module));
    CHECK(kernel_of(module, "k"));
    OK(cudajit_cache_statistics(cache, &stats));
    CHECK_EQUAL(stats.hits, round);
    CHECK_EQUAL(stats.stores, !round);
    cudajit_cache_release(cache);
  }
}
