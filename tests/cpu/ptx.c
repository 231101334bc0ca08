// Inline PTX that the CPU cannot run exactly is an error at its line, and --check sees the rest.
#include "device.h"

TEST(cpu_names_the_ptx_that_it_cannot_run) {
  // Each statement has the operands %0 of 32 bits and %1 of 64, and a line of its own.
  static const char *const cases[][2] = {
      {"{ exit; }", "instruction 'exit'"},
      {"add.u32.fast %0, %0, 1;", "instruction 'add.u32.fast'"},
      {"mul.u32 %0, %0, %0;", "instruction 'mul.u32'"},
      {"cvt.f16.f32 %0, %0;", "instruction 'cvt.f16.f32'"},
      {"mma.sync.aligned.m16n8k8.col.row.f32.f16.f16.f32 %0, %0, %0, %0;", "col.row"},
      {"ld.relaxed.gpu.b128 %0, [%1];", "instruction 'ld.relaxed.gpu.b128'"},
      {"bar.sync 1, 64;", "'bar.sync' with 2 operands"},
      {"mov.u32 %0, %pm0;", "operand '%pm0'"},
      {"add.u32 %0, %0, %1;", "operand '%1' of the PTX instruction 'add.u32'"},
      {"add.f32 %0, %0, 1;", "operand '1'"},
      {"vadd.u32.u32.u32 %0, %0.b1, %0;", "operand '%0.b1'"},
      {"ld.local.u32 %0, [%0];", "operand '[%0]'"},
      {"ld.v2.u32 {%0, %0, %0}, [%1];", "operand '{%0, %0, %0}'"},
      {"{ .reg .b32 t; } mov.b32 %0, t;", "operand 't'"},
      {"bra elsewhere;", "operand 'elsewhere'"},
      {"same: same:", "two labels 'same'"},
      {".shared .b32 cell;", "PTX '.shared .b32 cell'"},
      {"add.u32 %0, %0, 8 / 2;", "PTX 'add.u32 %0, %0, 8 / 2'"},
      {"mov.b32 %0, 1", "PTX 'mov.b32 %0, 1'"},
      {"}", "closes a brace"},
      {"addc.u32 %0, %0, 0;", "reads a carry"},
  };
  const char *source = "";
  for (size_t i = 0; i < COUNT(cases); i++)
    source = format("%s__global__ void k%zu(int *p) { asm(\"%s\" : \"+r\"(*p) : \"l\"(p)); }\n",
                    source, i, cases[i][0]);
  // An instruction that is never reached is no error.
  source = format("%s__global__ void k(int *p) { int n = 0; if (n) asm(\"{ exit; }\"); }", source);
  cudajit_error *error = refusal(source, LIST("-arch=cpu"));
  CHECK_EQUAL(cudajit_error_diagnostic_count(error), COUNT(cases));
  for (size_t i = 0; i < COUNT(cases); i++) {
    CHECK_EQUAL(cudajit_error_diagnostic(error, i)->line, i + 1);
    CHECK_CONTAINS(cudajit_error_diagnostic(error, i)->message, cases[i][1]);
  }
}

TEST(cpu_check_finds_a_bad_access_in_ptx_at_its_line) {
  on_cpu = true;
  cudajit_module *module =
      load_source("__global__ void k(int *p) {\n\n"
                  "  asm volatile(\"st.global.cs.u32 [%0+4], 1;\" :: \"l\"(p + threadIdx.x));\n}",
                  LIST("--check"), NULL);
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 64), ARGS(POINTER(poisoned(256)))));
  FAILS(cudajit_device_synchronize(device), KERNEL_FAULT, "kernel.cu:3");
}
