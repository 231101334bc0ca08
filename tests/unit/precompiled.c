// Precompiled headers: ours, which the build precompiles, and the user's under --pch. Neither kind
// may change what a source means.
#include "test.h"

#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#define HALF_KERNEL "__global__ void k(__half *p) { *p = __shfl_sync(~0u, __ldcg(p), 1) * p[1]; }\n"

TEST(precompiled_half_leaves_macros_as_they_are) {
  compile(
      "#undef __forceinline__\n#define __forceinline__ 7\n#undef NV_IS_HOST\n"
      "#include <mma.h>\n"
      "#if __forceinline__ != 7 || __CUDA_ARCH__ != 750 || defined(NV_IS_HOST)\n#error\n#endif\n"
      "#ifndef CUDART_ONE_BF16\n#error\n#endif",
      NULL);
}

TEST(precompiled_half_adds_to_overloads_already_used) {
  for (const char *const *standard = LIST("03", "11", "14", "17", "20"); *standard; standard++)
    compile("struct V {}; V operator*(V, V);\n"
            "__device__ float f(float *p) { V() * V(); return __shfl_sync(1, __ldcg(p), 1); }\n"
            "#include <mma.h>\n"
            "__half h; __nv_bfloat16 b;\n"
            "char same[__is_same(__typeof__(__shfl_sync(1, h, 1)), __half) &&\n"
            "  __is_same(__typeof__(__ldcg(&b)), __nv_bfloat16) &&\n"
            "  __is_same(__typeof__(h * h), __half) ? 1 : -1];",
            LIST(format("-std=c++%s", *standard)));
}

TEST(precompiled_half_gives_the_code_of_the_parsed_one) {
  const char *source = "#include <cuda_bf16.h>\n" HALF_KERNEL;
  // This macro only drops two typedefs, but makes the compile parse the header.
  CHECK_TEXT(ptx_of(source, NULL), ptx_of(source, LIST("-DCUDA_NO_HALF")));
  CHECK_CONTAINS(ptx_of("struct __half;\n#include <cuda_fp16.h>\n" HALF_KERNEL, NULL), "mul.f16");
  CHECK_CONTAINS(cudajit_error_message(refusal(source, LIST("-D__CUDA_NO_HALF_OPERATORS__"))),
                 "operator '*' is ambiguous");
}

static cudajit_program *reusing(const char *source, const char *option) {
  cudajit_program *program;
  OK(try_compile((cudajit_compile_desc){.source = source, .name = scratch("main.cu")},
                 LIST("--pch", "-I", scratch("far"), option), &program));
  return program;
}

static const char *stored(const char *source, const char *option) {
  return strstr(cudajit_program_ptx(reusing(source, option), NULL), "st.global");
}

TEST(precompiled_headers_follow_every_change) {
  const char *source = "\xef\xbb\xbf// a comment\r\n#define B 20\r\n#include \"a.h\"\r\n"
                       "__global__ void k(int *p) { *p = value(); }";
  CHECK(mkdir(scratch("far"), 0700) == 0);
  write_scratch("far/a.h", "int value() { return 1000 + B + C; }");
  for (int i = 0; i < 2; i++) CHECK_CONTAINS(stored(source, "-DC=3"), "1023");
  CHECK_CONTAINS(stored(source, "-DC=4"), "1024");
  write_scratch("far/a.h", "int value() { return 2000 + B + C; }");
  CHECK_CONTAINS(stored(source, "-DC=3"), "2023");
  write_scratch("a.h", "int value() { return 3000 + B + C; }");
  CHECK_CONTAINS(stored(source, "-DC=3"), "3023");
  CHECK(unlink(scratch("a.h")) == 0);
  CHECK_CONTAINS(stored(source, "-DC=3"), "2023");
}

TEST(precompiled_headers_keep_kernels_globals_and_warnings) {
  write_scratch("a.h", "#pragma once\n#warning in a\n#undef GONE\n"
                       "static __device__ int unused; int unmarked;\n"
                       "__global__ void first() {}\n"
                       "template <int N> __global__ void second() {}\n"
                       "template __global__ void second<2>();\n");
  const char *source =
      "#if 1\n#include \"a.h\"\n#endif\n"
      "int later; static_assert(__LINE__ == 4);\n#include \"a.h\"\n"
      "#ifdef GONE\n#error\n#endif\n#warning in main\n#include <cuda_fp16.h>\n" HALF_KERNEL;
  for (int i = 0; i < 2; i++) {
    cudajit_program *program;
    OK(try_compile((cudajit_compile_desc){.source = source, .name = scratch("main.cu")},
                   LIST("--pch", "-default-device", "-DGONE", "-lineinfo"), &program));
    CHECK_EQUAL(cudajit_program_kernel_count(program), 3);
    CHECK_EQUAL(cudajit_program_global_count(program), 3);
    CHECK_EQUAL(cudajit_program_diagnostic_count(program), 2);
    CHECK_TEXT(cudajit_program_diagnostic(program, 0)->file, scratch("a.h"));
    CHECK_EQUAL(cudajit_program_diagnostic(program, 1)->line, 9);
    CHECK_TEXT(cudajit_program_dependency(program, 0), scratch("a.h"));
  }
}

TEST(precompiled_headers_give_the_errors_of_parsed_ones) {
  write_scratch("open.h", "namespace n { template <class T> int f(T t) { return t.x; }");
  write_scratch("whole.h", "template <class T> int f(T t) { return t.x; }");
  reusing("#include \"open.h\"\n}", "");
  for (const char *const *source = LIST("#include \"whole.h\"\nint i = f(1);",
                                        "#include \"absent.h\"\n", "#include \"open.h\"\n");
       *source; source++) {
    cudajit_compile_desc desc = {.source = *source, .name = scratch("main.cu")};
    cudajit_program *program;
    const char *expected = cudajit_error_log(try_compile(desc, NULL, &program));
    CHECK_CONTAINS(expected, "error");
    CHECK_TEXT(cudajit_error_log(try_compile(desc, LIST("--pch"), &program)), expected);
  }
}

static int supply(void *context, const char *name, const char **text, size_t *size) {
  *text = context;
  *size = 0;
  return strcmp(name, "lib.h") == 0;
}

static void *compile_variants(void *first) {
  for (size_t i = 0; i < 12; i++) {
    size_t n = 100 + (*(size_t *)first + i) % 20;
    char header[80];
    char option[40];
    snprintf(header, sizeof header, "#pragma once\nconst int value = N + %zu000;", i % 2 + 1);
    snprintf(option, sizeof option, "-DN=%zu", n);
    cudajit_compile_desc desc = {
        sizeof desc,
        .source = "#include <lib.h>\n__global__ void k(int *p) { *p = value; }\n#include <lib.h>",
        .options = LIST("--pch", option, "-no-source-include"),
        .option_count = 3,
        .include = supply,
        .include_context = header};
    cudajit_program *program;
    OK(cudajit_compile(&desc, &program));
    snprintf(option, sizeof option, " %zu%zu;", i % 2 + 1, n);
    CHECK_CONTAINS(cudajit_program_ptx(program, NULL), option);
    cudajit_program_release(program);
  }
  return NULL;
}

TEST(precompiled_headers_serve_many_threads) {
  pthread_t threads[3];
  size_t firsts[] = {0, 1, 9};
  for (size_t i = 0; i < COUNT(threads); i++)
    CHECK(pthread_create(&threads[i], NULL, compile_variants, &firsts[i]) == 0);
  for (size_t i = 0; i < COUNT(threads); i++) pthread_join(threads[i], NULL);
}
