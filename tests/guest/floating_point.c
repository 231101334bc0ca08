// The host's floating-point mode changes no result, raises no signal, and is left as it was.
#include "device.h"

#include <fenv.h>

static const char source[] =
    "__global__ void k(double *o) { o[0] = sqrt(3.0); o[1] = sqrt(1e-310); o[2] = logf(0.f);"
    "  o[3] = sqrtf(-1.f); o[4] = expf(1000.f); o[5] = pow(0.0, -1.0);"
    "  o[6] = __log2f(0.f); o[7] = o[8] / 3; }";

TEST(guest_compiles_alike_in_any_floating_point_mode) {
  const char *const targets[] = {"-arch=sm_80", ("-arch=" CPU_TARGET), "-arch=opencl"};
  cudajit_program *usual[COUNT(targets)];
  for (size_t i = 0; i < COUNT(targets); i++) usual[i] = compile(source, LIST(targets[i]));
  CHECK_CONTAINS(cudajit_program_ptx(usual[0], NULL), "4610479282544200874"); // the root of 3
  set_hostile_float_mode();
  uint64_t mode = float_mode();
  for (size_t i = 0; i < COUNT(targets); i++)
    CHECK(same_programs(usual[i], compile(source, LIST(targets[i]))));
  CHECK_EQUAL(float_mode(), mode);
}

ANY_DEVICE_TEST(loading_and_running_ignore_the_floating_point_mode) {
  set_hostile_float_mode();
  cudajit_module *module = load_source(source, NULL, NULL);
  void *out = to_device((double[9]){[8] = 1}, 9 * sizeof(double));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1), ARGS(POINTER(out))));
  const uint64_t *bits = from_device(out, 9 * sizeof(double));
  CHECK_EQUAL(fegetround(), FE_UPWARD);
  CHECK_EQUAL(bits[0], 0x3ffbb67ae8584caa);
  CHECK(bits[1] != 0);
  CHECK_EQUAL(bits[7], 0x3fd5555555555555);
}
