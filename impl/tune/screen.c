#include "tune/screen.h"

#include "base/error.h"
#include "tune/compare.h"

#include <string.h>

enum { SMALLEST_BYTES = 1 << 20, WORD = 8 };

// `kind` is the size of a real number, or 0 if the bits must be the same.
static const char source[] =
    "__device__ bool is_near(double a, double b, double tolerance, double slack) {"
    "  return isfinite(a) && isfinite(b) && fabs(a - b) <= tolerance * fabs(b) + slack;"
    "}"
    "extern \"C\" __global__ void screen(const long long *got, const long long *expected, size_t n,"
    "                                  int kind, double tolerance, double slack, int *differs) {"
    "  for (size_t i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) {"
    "    long long a = got[i], b = expected[i];"
    "    bool passes = a == b;"
    "    if (!passes && kind == 8)"
    "      passes = is_near(__longlong_as_double(a), __longlong_as_double(b), tolerance, slack);"
    "    if (!passes && kind == 4)"
    "      passes = is_near(__int_as_float(a), __int_as_float(b), tolerance, slack) &&"
    "               is_near(__int_as_float(a >> 32), __int_as_float(b >> 32), tolerance, slack);"
    "    if (!passes) *differs = 1;"
    "  }"
    "}";

static cudajit_error *load(cj_screen *screen, cudajit_device *device) {
  const cudajit_compile_desc desc = {sizeof desc, source,
                                     .target = cudajit_device_describe(device)->target};
  cudajit_program *program;
  CJ_TRY(cudajit_compile(&desc, &program));
  cudajit_error *error = cudajit_module_load(device, program, &screen->module);
  cudajit_program_release(program);
  CJ_TRY(error);
  CJ_TRY(cudajit_alloc(device, sizeof(int), &screen->flag));
  return cudajit_module_kernel(screen->module, "screen", &screen->kernel);
}

// Without the memory for the copy, the tuning is only slower.
void *cj_screen_prepare(cj_screen *screen, cudajit_device *device, const void *expected,
                        size_t size) {
  if (size < SMALLEST_BYTES || size % WORD ||
      strncmp(cudajit_device_describe(device)->id, "cuda:", 5) != 0)
    return NULL;
  if (!screen->module) cudajit_error_free(load(screen, device));
  void *copy = NULL;
  if (screen->kernel) cudajit_error_free(cudajit_alloc(device, size, &copy));
  cudajit_error *error = copy ? cudajit_upload(device, copy, expected, size, NULL) : NULL;
  if (!error) return copy;
  cudajit_error_free(error);
  cudajit_error_free(cudajit_free(device, copy));
  return NULL;
}

cudajit_error *cj_screen_run(const cj_screen *screen, cudajit_device *device,
                             const cudajit_tune_output *output, const void *copy, double typical,
                             bool *passes) {
  *passes = false;
  if ((uintptr_t)output->memory % WORD) return NULL;
  // The GPU may fuse the product and the sum, so it gets a slightly tighter limit.
  double tolerance = 0.999 * cj_tolerance(output);
  int kind = output->format == CUDAJIT_FORMAT_F32   ? 4
             : output->format == CUDAJIT_FORMAT_F64 ? 8
                                                    : 0;
  const cudajit_arg args[] = {
      cudajit_arg_pointer(output->memory),  cudajit_arg_pointer(copy),
      cudajit_arg_u64(output->size / WORD), cudajit_arg_i32(kind),
      cudajit_arg_f64(tolerance),           cudajit_arg_f64(tolerance * typical),
      cudajit_arg_pointer(screen->flag)};
  const cudajit_launch_desc launch = {sizeof launch, .grid = {1024}, .block = {256}};
  int differs = 1;
  CJ_TRY(cudajit_fill(device, screen->flag, 0, sizeof differs, NULL));
  CJ_TRY(cudajit_launch(screen->kernel, &launch, args, CJ_COUNT(args)));
  CJ_TRY(cudajit_download(device, &differs, screen->flag, sizeof differs, NULL));
  *passes = !differs;
  return NULL;
}

void cj_screen_close(cj_screen *screen, cudajit_device *device) {
  cudajit_error_free(cudajit_free(device, screen->flag));
  cudajit_module_release(screen->module);
}
