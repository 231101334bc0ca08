// Saved programs for the CPU open on every architecture, and run on their own. These tests need no
// compiler.
#include "device.h"

TEST(cpu_programs_for_another_architecture_open_but_do_not_load) {
  on_cpu = true, need_device();
  cudajit_program *program =
      restored(ON_X86_64 ? "fixtures/format-6-aarch64.cjp" : "fixtures/format-3.cjp");
  CHECK_TEXT(cudajit_program_target(program), OTHER_CPU_TARGET);
  CHECK_TEXT(cudajit_program_kernel(program, 0)->name, "reverse");
  cudajit_module *module;
  FAILS(cudajit_module_load(device, program, &module), TARGET,
        format("compile it for %s", cudajit_device_describe(device)->target));
}

TEST(cpu_runs_the_programs_of_format_6) {
  if (ON_X86_64) skip("they are for aarch64");
  on_cpu = true, need_device();
  cudajit_module *module;
  OK(cudajit_module_load(device, restored("fixtures/format-6-aarch64.cjp"), &module));
  int values[65];
  for (int i = 0; i < 65; i++) values[i] = i;
  OK(cudajit_launch(kernel_of(module, "reverse"), LINE(1, 40), ARGS(POINTER(values))));
  for (int i = 0; i < 40; i++) CHECK_EQUAL(values[i], 2 * (39 - i));
  cudajit_error *error =
      cudajit_launch(kernel_of(module, "reverse"), LINE(1, 65), ARGS(POINTER(values)));
  FAILS(error ? error : cudajit_device_synchronize(device), KERNEL_FAULT, "blockDim.x <= 64");

  cudajit_library *library;
  cudajit_function function;
  void *calls;
  OK(cudajit_library_load(restored("fixtures/format-6-plain.cjp"), NULL, 0, &library));
  OK(cudajit_library_function(library, "mix", &function));
  CHECK_NEAR(((double (*)(double, int))function)(3, 2), 36.5, 0);
  OK(cudajit_library_variable(library, "calls", &calls, NULL));
  CHECK_EQUAL(*(long *)calls, 1);
}
