#include "device.h"

// Once a and b are known, an optimiser could round their product before the sum, and evaluate the
// math functions more exactly than the GPU does.
static const char source[] =
    "__global__ void k(const float *x, float *y, float a, float b, int n, double d, signed char c) "
    "{"
    "  int i = threadIdx.x; float sum = a * b + x[i];"
    "  for (int j = 0; j < n; j++) sum = sum * a - x[(i + j) % blockDim.x] * b;"
    "  y[8 * i] = sum, y[8 * i + 1] = x[i] / a, y[8 * i + 2] = expf(a) * x[i] - b * a;"
    "  y[8 * i + 3] = sinf(b), y[8 * i + 4] = rsqrtf(a) + logf(b), y[8 * i + 5] = powf(x[i], n);"
    "  y[8 * i + 6] = d * d - x[i] * c + exp(d), y[8 * i + 7] = sqrtf(a) / b; }";

enum { THREADS = 96, BYTES = sizeof(float) * 8 * THREADS };

static cudajit_kernel *specialized(const cudajit_module *general, const cudajit_arg *args) {
  cudajit_binding bindings[5];
  for (size_t i = 0; i < COUNT(bindings); i++) bindings[i] = (cudajit_binding){i + 2, args[i + 2]};
  cudajit_specialize_desc desc = {sizeof desc, "k", bindings, COUNT(bindings), {THREADS}};
  cudajit_program *program;
  cudajit_module *module;
  OK(cudajit_specialize(cudajit_module_program(general), &desc, &program));
  OK(cudajit_module_load(device, program, &module));
  return kernel_of(module, "k");
}

static void check_same_bits(const char *const *options) {
  cudajit_module *general = load_source(source, options, NULL);
  void *x = to_device(random_floats(THREADS, 0.1, 2), THREADS * sizeof(float));
  for (int round = 0; round < 12; round++) {
    const float *ab = random_floats(2, 0.1, 2);
    cudajit_arg args[] = {POINTER(x),
                          POINTER(poisoned(BYTES)),
                          cudajit_arg_f32(ab[0]),
                          cudajit_arg_f32(ab[1]),
                          cudajit_arg_i32(round),
                          cudajit_arg_f64(random_between(-1, 1)),
                          cudajit_arg_i8(-3)};
    OK(cudajit_launch(kernel_of(general, "k"), LINE(1, THREADS), args, COUNT(args)));
    const uint32_t *expected = from_device(args[1].value.pointer, BYTES);
    args[1] = POINTER(poisoned(BYTES));
    OK(cudajit_launch(specialized(general, args), LINE(1, THREADS), args, COUNT(args)));
    const uint32_t *got = from_device(args[1].value.pointer, BYTES);
    for (size_t i = 0; i < BYTES / sizeof *got; i++)
      if (got[i] != expected[i] || got[i] == UINT32_MAX)
        FAIL("result %zu in round %d is %08x, and %08x unbound", i % 8, round, got[i], expected[i]);
  }
}

DEVICE_TEST(specialised_kernels_give_the_same_bits) { check_same_bits(LIST("--keep-ir")); }
DEVICE_TEST(specialised_fast_math_gives_the_same_bits) {
  check_same_bits(LIST("--keep-ir", "--use_fast_math"));
}

DEVICE_TEST(specialised_kernels_refuse_other_values) {
  cudajit_module *general = load_source(source, LIST("--keep-ir"), NULL);
  cudajit_arg args[] = {POINTER(poisoned(BYTES)), POINTER(poisoned(BYTES)), cudajit_arg_f32(1.5F),
                        cudajit_arg_f32(0),       cudajit_arg_i32(3),       cudajit_arg_f64(1),
                        cudajit_arg_i8(1)};
  cudajit_kernel *kernel = specialized(general, args);
  uint32_t threads;
  OK(cudajit_kernel_suggest_block(kernel, 0, &threads));
  CHECK_EQUAL(threads, THREADS);
  FAILS(cudajit_launch(kernel, SHAPE(.grid = {1}, .block = {48, 2}), args, COUNT(args)),
        LAUNCH_SIZE, "specialised for a block of 96 x 1 x 1");
  args[4] = cudajit_arg_i32(-4);
  FAILS(cudajit_launch(kernel, LINE(1, THREADS), args, COUNT(args)), LAUNCH_ARGUMENT,
        "argument 5 is -4, and the kernel is specialised for 3");
  args[3] = cudajit_arg_f32(-0.0F);
  void *values[COUNT(args)];
  for (size_t i = 0; i < COUNT(args); i++) values[i] = &args[i].value;
  FAILS(cudajit_launch_unchecked(kernel, LINE(1, THREADS), values), LAUNCH_ARGUMENT,
        "argument 4 is -0");
}
