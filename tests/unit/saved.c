#include "test.h"

static const char source[] = "#include \"secret_header.h\"\n"
                             "#warning secret_warning\n"
                             "__constant__ int offset;\n"
                             "__device__ __noinline__ int secret_helper(int x) { return x * x; }\n"
                             "template <int N> __global__ void add(int *secret_parameter) {\n"
                             "  __shared__ int secret_tile[32]; // secret_comment\n"
                             "  extern __shared__ int secret_dynamic[];\n"
                             "  secret_tile[threadIdx.x] = secret_dynamic[1];\n"
                             "  __syncthreads();\n"
                             "  assert(secret_parameter);\n"
                             "  printf(\"%s\", __FILE__);\n"
                             "  *secret_parameter += secret_helper(secret_tile[3]) + offset + N;\n"
                             "}\n";

static cudajit_program *build(const char *const *options) {
  write_scratch("secret_header.h", "");
  cudajit_program *program;
  OK(try_compile((cudajit_compile_desc){.source = source,
                                        .name = scratch("secret_file.cu"),
                                        .name_expressions = LIST("add<1 + 1>"),
                                        .name_expression_count = 1},
                 options, &program));
  return program;
}

TEST(saved_programs_come_back_whole) {
  cudajit_program *first = build(NULL);
  size_t size;
  const void *bytes = cudajit_program_save(first, &size);
  char *unaligned = (char *)allocate(size + 1, 1) + 1;
  memcpy(unaligned, bytes, size);
  cudajit_program *second;
  OK(cudajit_program_restore(unaligned, size, &second));
  memset(unaligned, 0, size);
  CHECK_TEXT(cudajit_program_ptx(second, NULL), cudajit_program_ptx(first, NULL));
  cudajit_program_release(first);
  CHECK_CONTAINS(cudajit_program_log(second), "secret_warning");
  CHECK_TEXT(cudajit_program_dependency(second, 0), scratch("secret_header.h"));
  const cudajit_kernel_info *kernel;
  OK(cudajit_program_find_kernel(second, "add<1 + 1>", &kernel));
  CHECK_TEXT(kernel->params[0]->name, "secret_parameter");
}

TEST(saved_programs_refuse_any_damage) {
  size_t size;
  const void *bytes = cudajit_program_save(compile("__global__ void k(int *p) {}", NULL), &size);
  char *copy = allocate(size + 1, 1);
  memcpy(copy, bytes, size);
  cudajit_program *program;
  for (size_t i = 0; i < size; i++) {
    FAILS(cudajit_program_restore(copy, i, &program), BAD_PROGRAM, "");
    copy[i] = (char)(copy[i] ^ 1 << i % 7);
    FAILS(cudajit_program_restore(copy, size, &program), BAD_PROGRAM, "");
    copy[i] = ((const char *)bytes)[i];
  }
  FAILS(cudajit_program_restore(copy, size + 1, &program), BAD_PROGRAM, "should have");
  copy[8] = 99;
  FAILS(cudajit_program_restore(copy, size, &program), BAD_PROGRAM, "format version 99");
}

// PTX spells a string as numbers, so "secret" is looked for both ways.
static bool has_secret(const cudajit_program *program, const char *spelling) {
  size_t size;
  const void *bytes = cudajit_program_save(program, &size);
  return memmem(bytes, size, spelling, strlen(spelling));
}

TEST(saved_programs_can_be_stripped) {
  cudajit_program *full = build(NULL);
  cudajit_program *stripped = build(LIST("--strip"));
  const char *const spellings[] = {"secret", "115, 101, 99, 114, 101, 116", scratch("")};
  for (size_t i = 0; i < COUNT(spellings); i++)
    CHECK(has_secret(full, spellings[i]) && !has_secret(stripped, spellings[i]));
  const cudajit_kernel_info *kernel;
  OK(cudajit_program_find_kernel(stripped, "add<2>", &kernel));
  CHECK_EQUAL(kernel->params[0]->kind, CUDAJIT_KIND_POINTER);
}

TEST(saved_programs_of_format_1_open) {
  size_t size;
  const char *bytes = read_file("fixtures/format-1.cjp", &size);
  cudajit_program *program;
  OK(cudajit_program_restore(bytes, size, &program));
  CHECK_TEXT(cudajit_program_target(program), "sm_75+ptx70");
  CHECK_CONTAINS(cudajit_program_ptx(program, NULL), ".entry _Z5scaleIfEvPT_S0_(");
  CHECK(memcmp(cudajit_program_cubin(program, NULL), "\177ELF", 4) == 0);
  CHECK_CONTAINS(cudajit_program_log(program), "warning: kept");
  CHECK_EQUAL(cudajit_program_diagnostic(program, 0)->line, 3);
  CHECK_TEXT(cudajit_program_dependency(program, 0), "fixtures/format-1.h");
  const cudajit_kernel_info *kernel;
  OK(cudajit_program_find_kernel(program, "scale<Real>", &kernel));
  CHECK_TEXT(kernel->name, "scale<float>");
  CHECK_TEXT(kernel->params[1]->name, "factor");
  CHECK(kernel->params[1]->size == 4 && kernel->params[1]->kind == CUDAJIT_KIND_FLOAT);
  const cudajit_global_info *global;
  OK(cudajit_program_find_global(program, "offset", &global));
  CHECK(global->size == 4 && global->space == CUDAJIT_SPACE_CONSTANT);
}

TEST(saved_parts_of_format_1_link) {
  size_t size;
  const char *bytes = read_file("fixtures/format-1-part.cjp", &size);
  cudajit_program *parts[2];
  cudajit_program *linked;
  OK(cudajit_program_restore(bytes, size, &parts[0]));
  parts[1] = compile("extern __device__ int answer(); __global__ void k(int *p) { *p = answer(); }",
                     LIST("-dc", "--host-abi=linux-x86_64"));
  OK(cudajit_link(parts, 2, &linked));
  CHECK_CONTAINS(cudajit_program_ptx(linked, NULL), "424242");
}
