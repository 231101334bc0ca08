// PTX and cubins that another compiler made. ptxas.sh has the tests with nvcc's own output.
#include "device.h"

static const char ptx[] =
    "\xef\xbb\xbf/* .entry hidden() */ .version 6.3\r\n"
    ".target texmode_independent, sm_35 // .entry hidden()\r\n"
    ".address_size 64\r\n"
    ".file 1 \"a \\\" .global .u32 b {.cu\"\n"
    ".extern .shared .align 16 .b8 dynamic[];\n"
    ".extern .global .u32 elsewhere;\n"
    ".global .texref picture;\n"
    ".visible .global .align 4 .s32 offsets[] = {40, 1, 1}, grid[2][0x3];\n"
    ".const .v4 .f32 colour;\n"
    ".global .attribute(.managed) .align 2 .u16 counter = 7;\n"
    ".func helper(.param .u64 .ptr.global p) { ret; }\n"
    ".visible .entry add(.param .u64 .ptr.global.align 16 out, .param .b32 n,\n"
    "                    .param .align 4 .b8 triple[12]) .maxntid 64 {\n"
    "  .reg .b64 %p; .reg .b32 %r<2>;\n"
    "  { ld.param.u64 %p, [out]; ld.param.u32 %r0, [n]; }\n"
    "  ld.global.u32 %r1, [offsets]; add.s32 %r0, %r0, %r1; st.global.u32 [%p], %r0;\n"
    "}\n"
    ".entry nothing { ret; }";

static cudajit_program *imported(const void *code, size_t size) {
  cudajit_program *program, *restored;
  OK(cudajit_program_import(code, size, &program));
  const void *saved = cudajit_program_save(program, &size);
  OK(cudajit_program_restore(saved, size, &restored));
  return restored;
}

TEST(import_finds_the_interface_of_ptx) {
  cudajit_program *program = imported(ptx, sizeof ptx);
  CHECK_TEXT(cudajit_program_target(program), "sm_50+ptx70");
  CHECK_TEXT(cudajit_program_ptx(program, NULL), ptx + 3);
  const char *found = "";
  const cudajit_kernel_info *kernel;
  for (size_t i = 0; (kernel = cudajit_program_kernel(program, i)); i++) {
    found = format("%s%s:", found, kernel->symbol);
    for (size_t j = 0; j < kernel->param_count; j++)
      found = format("%s%zu/%zu ", found, kernel->params[j]->size, kernel->params[j]->alignment);
  }
  const cudajit_global_info *global;
  for (size_t i = 0; (global = cudajit_program_global(program, i)); i++)
    found = format("%s %s=%zu@%d", found, global->symbol, global->size, (int)global->space);
  CHECK_TEXT(found, "add:8/8 4/4 12/4 nothing: offsets=12@1 grid=24@1 colour=16@2 counter=2@3");
  CHECK_TEXT(cudajit_program_target(imported(".version 8.3 .target sm_90a", 0)), "sm_90a+ptx83");
}

TEST(import_refuses_what_it_cannot_read) {
  cudajit_program *program;
  FAILS(cudajit_program_import("__global__ void k() {}", 0, &program), BAD_PROGRAM, "neither");
  FAILS(cudajit_program_import("", 0, &program), BAD_PROGRAM, "neither");
  FAILS(cudajit_program_import("\x50\xed\x55\xba", 0, &program), BAD_PROGRAM, "fatbin");
  FAILS(cudajit_program_import("\177ELF", 0, &program), BAD_PROGRAM, "cut short");
  FAILS(cudajit_program_import(".version 7.0 .entry k", 0, &program), BAD_PROGRAM, "no GPU");
  FAILS(cudajit_program_import(".version 7.0 .target sm_999", 0, &program), TARGET, "sm_999");
  FAILS(cudajit_program_import(".version 7.0 .target sm_70 .entry k(.param .u32", 0, &program),
        BAD_PROGRAM, "parameters of k");
  static const char with_nul[] = ".version 7.0 .target sm_70\0.entry k {}";
  FAILS(cudajit_program_import(with_nul, sizeof with_nul, &program), BAD_PROGRAM, "NUL at byte 26");
  size_t size;
  const char *own = read_file("/proc/self/exe", &size);
  FAILS(cudajit_program_import(own, size, &program), BAD_PROGRAM, "not a 64-bit cubin");
}

static void launch_add(cudajit_program *program, int expected) {
  cudajit_module *module;
  OK(cudajit_module_load(device, program, &module));
  cudajit_kernel *kernel = kernel_of(module, "add");
  void *out = poisoned(sizeof(int)), *offsets;
  size_t size;
  OK(cudajit_module_global(module, "offsets", &offsets, &size));
  CHECK_EQUAL(size, 12);
  cudajit_arg triple = cudajit_arg_bytes((int[3]){0}, 12);
  FAILS(cudajit_launch(kernel, LINE(1, 1), ARGS(POINTER(out), cudajit_arg_i64(2), triple)),
        LAUNCH_ARGUMENT, "add(8 bytes, 4 bytes, 12 bytes): argument 2 must have 4 bytes");
  OK(cudajit_launch(kernel, LINE(1, 1), ARGS(POINTER(out), cudajit_arg_i32(2), triple)));
  CHECK_EQUAL(*(int *)from_device(out, sizeof(int)), expected);
}

TEST(gpu_imported_ptx_and_cubins_run) {
  need_device();
  launch_add(
      imported(".version 7.0\n.target sm_60\n.address_size 64\n"
               ".visible .global .align 4 .s32 offsets[3] = {40, 1, 1};\n"
               ".visible .entry add(.param .u64 out, .param .b32 n, .param .align 4 .b8 t[12]) {\n"
               "  .reg .b64 %p; .reg .b32 %r<2>;\n"
               "  ld.param.u64 %p, [out]; ld.param.u32 %r0, [n]; ld.global.u32 %r1, [offsets];\n"
               "  add.s32 %r0, %r0, %r1; st.global.u32 [%p], %r0; ret;\n"
               "}",
               0),
      42);
  cudajit_program *assembled;
  OK(cudajit_program_assemble(
      compile("__device__ int offsets[3] = {1, 50};\n"
              "extern \"C\" __global__ void add(int *out, int n, int3) { *out = n + offsets[1]; }",
              NULL),
      device, &assembled));
  size_t size;
  const void *cubin = cudajit_program_cubin(assembled, &size);
  launch_add(imported(cubin, size), 52);
}
