// Caches the cubin that the driver assembles from a program's PTX.
#include "base/error.h"
#include "cache/cache.h"

#include <string.h>

typedef struct {
  const cudajit_program *program;
  cudajit_device *device;
} wish;

static cudajit_error *assemble(void *context, cj_buffer *note, cudajit_program **assembled) {
  (void)note;
  return cudajit_program_assemble(((wish *)context)->program, ((wish *)context)->device, assembled);
}

cudajit_error *cudajit_module_load_cached(cudajit_device *device, cudajit_program *program,
                                          cudajit_cache *cache, cudajit_module **module) {
  CJ_RESULT(module);
  CJ_REQUIRE(device);
  CJ_REQUIRE(program);
  const cudajit_device_info *info = cudajit_device_describe(device);
  cudajit_program *assembled = NULL;
  if (cache && strncmp(info->id, "cuda:", 5) == 0 && !cudajit_program_cubin(program, NULL)) {
    size_t size;
    const void *bytes = cudajit_program_save(program, &size);
    const uint32_t gpu[] = {info->compute_major, info->compute_minor, info->driver_version};
    cj_hasher hasher;
    cj_hasher_start(&hasher);
    cj_hasher_add_text(&hasher, "cubin");
    cj_hasher_add(&hasher, gpu, sizeof gpu);
    cj_hasher_add(&hasher, bytes, size);
    cj_cache_request request = {cj_hasher_finish(&hasher), &(wish){program, device},
                                .make = assemble};
    cudajit_error_free(cj_cache_get_or_make(cache, &request, &assembled));
  }
  if (assembled) cudajit_error_free(cudajit_module_load(device, assembled, module));
  cudajit_program_release(assembled);
  // If anything went wrong, a plain load either works or reports the reason.
  return *module ? NULL : cudajit_module_load(device, program, module);
}
