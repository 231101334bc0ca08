// What NVRTC accepts and plain Clang refuses, and the headers that we bring.
#include "test.h"

#include <glob.h>

TEST(language_takes_what_nvrtc_takes) {
  glob_t found;
  CHECK(glob("cases/nvrtc-accepts/*.cu", 0, NULL, &found) == 0 && found.gl_pathc >= 8);
  for (size_t i = 0; i < found.gl_pathc; i++) {
    const char *source = read_file(found.gl_pathv[i], NULL);
    char option[64] = "";
    sscanf(source, "// options: %63[^;]", option);
    compile(source, *option == '-' ? LIST(option) : NULL);
  }
}

TEST(language_leniency_covers_each_kind) {
  CHECK_CONTAINS(ptx_of("template <class T> __device__ T f() { T x; asm(\"{ .reg .u32 %t1; mov.u32 "
                        "%t1, %\" \"smid;"
                        " mov.u32 %0, %%warpid; }\" : \"=r\"(x)); return x; }"
                        "__global__ void k(int *p) { *p = f<int>(); }",
                        NULL),
                 "mov.u32 %t1, %smid; mov.u32 %r1, %warpid;");
  compile("template <class T> __global__ void k(T *p, int n) {\n"
          "  struct Made { T x; __device__ Made() : x(1) {} };\n"
          "  __shared__ Made made[4];\n"
          "  switch (n) { case 0: int y = n; p[1] = y; break; default: p[2] = made[n].x; }\n"
          "#pragma unroll 2\n#pragma unroll 4\n  for (int i = 0; i < n; i++) p[i]++;\n"
          "#pragma unroll\n  { p[3] = 0; }\n"
          "  register auto copy = threadIdx; const dim3 &size = blockDim; p[copy.x] = size.y;\n"
          "}\ntemplate __global__ void k(float *, int);\n"
          "struct S { int first, second; };\nstatic_assert(!&((S *)0)->first, \"\");\n"
          "__device__ void *operator new(size_t size) { return malloc(size); }",
          NULL);
  const char *unused = "namespace n {} template <class T> T f(T x) { return n::absent(x); }";
  compile(unused, NULL);
  FAILS(refusal(format("%s int g() { return f(1); }", unused), NULL), COMPILE, "absent");
  compile("__global__ void k(float *p) { *p = __builtin_sinf(*p) + __builtin_erf(p[1]); }", NULL);
  FAILS(refusal("__global__ void k() { __shared__ int x = 1; }", NULL), COMPILE, "__shared__");
  FAILS(refusal("__global__ void a() {} __global__ void b() { a<<<1, 1>>>(); }", NULL), COMPILE,
        "dynamic parallelism");
}

TEST(language_kernel_qualifiers) {
  const char *ptx = ptx_of(
      "template <int N> __global__ void __cluster_dims__(N, 1, 1) __maxnreg__(N * 20) k(const "
      "__grid_constant__ int4 v, int *p) {"
      "  *p = (&v.x)[*p]; }\ntemplate __global__ void k<2>(const __grid_constant__ int4, int *);\n"
      "__managed__ int shared_with_host;",
      LIST("-arch=sm_90"));
  CHECK_CONTAINS(ptx, ".reqnctapercluster 2, 1, 1");
  CHECK_CONTAINS(ptx, ".maxnreg 40");
  CHECK_CONTAINS(ptx, ".attribute(.managed)");
  CHECK(!strstr(ptx, ".local"));
}

TEST(language_inline_assembly_raises_a_default_ptx_version) {
  const char *source = "__global__ void k(int *p) { asm volatile(\"prefetch.global.L2::evict_last "
                       "[%0];\" ::\"l\"(p)); }";
  cudajit_program *program = compile(source, LIST("-arch=sm_80"));
  CHECK_TEXT(cudajit_program_target(program), "sm_80+ptx74");
  CHECK_CONTAINS(cudajit_program_ptx(program, NULL), ".version 7.4");
  CHECK_TEXT(cudajit_program_target(compile(source, LIST("-arch=sm_80+ptx80"))), "sm_80+ptx80");
}

// With CUDAJIT_TEST_TARGETS set, as in ci/test --all, this tries each header in every standard.
TEST(language_headers_stand_alone) {
  static const char *const standards[] = {"-std=c++17", "-std=c++11", "-std=c++14", "-std=c++20",
                                          "-std=c++03"};
  static const char *const from_cxx11[] = {"cuda_fp8.h",
                                           "mma.h",
                                           "cuda_pipeline.h",
                                           "cooperative_groups/reduce.h",
                                           "cooperative_groups/scan.h",
                                           "cooperative_groups/memcpy_async.h"};
  char *rest =
      format("%s <cuComplex.h> <math_constants.h> <cuda_runtime.h> <stdint.h> <math.h> <string.h>",
             read_file("../embedded_headers/standard-headers.h", NULL));
  rest = strstr(rest, "<algorithm>");
  size_t count = getenv("CUDAJIT_TEST_TARGETS") ? COUNT(standards) : 1;
  while ((rest = strchr(rest, '<'))) {
    rest++;
    const char *source = format("#include <%s>", strsep(&rest, ">"));
    for (size_t i = 0; i < count; i++)
      CHECK_TEXT(cudajit_program_log(compile(source, LIST(standards[i]))), "");
  }
  for (size_t h = 0; h < COUNT(from_cxx11); h++)
    for (size_t i = 0; i < count && i < 4; i++)
      CHECK_TEXT(
          cudajit_program_log(compile(format("#include <%s>", from_cxx11[h]),
                                      LIST(standards[i], i % 2 ? "-arch=sm_50" : "-arch=sm_90"))),
          "");
}

TEST(language_a_users_own_header_wins) {
  write_scratch("cuda_fp16.h", "struct __half { int own; };");
  compile("#include <cuda_fp16.h>\nstatic_assert(sizeof(__half) == 4);", LIST("-I", scratch("")));
}

// Jitify ends a source with a missing header on purpose, and takes any other error for the user's.
TEST(language_does_not_blame_an_unused_template_for_the_next_line) {
  const char *const endings[] = {"#include <absent>", "#error stop"};
  for (size_t i = 0; i < COUNT(endings); i++) {
    const cudajit_error *error =
        refusal(format("template <int> void f() { missing(1); }\n%s\n", endings[i]), NULL);
    CHECK_EQUAL(cudajit_error_diagnostic_count(error), 1);
    CHECK_EQUAL(cudajit_error_diagnostic(error, 0)->line, 2);
  }
}

TEST(language_lets_an_unused_template_call_what_is_missing) {
  const char *source =
      "namespace n {} template <class T> T f(T x) { return n::missing(1) + n::missing(x); }";
  compile(source, NULL);
  CHECK_CONTAINS(cudajit_error_message(
                     refusal(format("%s __global__ void k(int *p) { *p = f(1); }", source), NULL)),
                 "no member named 'missing'");
}
