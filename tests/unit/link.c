#include "test.h"

static cudajit_program *part(const char *source) {
  cudajit_program *program;
  OK(cudajit_compile(
      &(cudajit_compile_desc){.source = source, .options = LIST("-dc"), .option_count = 1},
      &program));
  return program;
}

static cudajit_error *join(cudajit_program *first, cudajit_program *second,
                           cudajit_program **linked) {
  return cudajit_link((cudajit_program *[]){first, second}, 2, linked);
}

TEST(link_joins_and_optimises) {
#define SHARED                                                                                     \
  "template <int> __global__ void both(char c) {} template __global__ void both<1>(char);"         \
  "static __device__ float own; __device__ inline float twice(float x) { return own += cbrtf(x); " \
  "}"
  cudajit_program *user =
      part(SHARED "extern __device__ int base; __device__ int more(int);"
                  "__global__ void k(int *p) { p[0] = more(1200); p[1] = base + twice(p[2]); }");
  CHECK_CONTAINS(cudajit_program_ptx(user, NULL), ".extern .func");
  cudajit_program *linked;
  OK(join(user,
          part(SHARED "__device__ int base; __device__ int more(int x) { return x + 34; }"
                      "__device__ float other(float x) { return twice(x); }"),
          &linked));
  CHECK_CONTAINS(cudajit_program_ptx(linked, NULL), "1234");
  CHECK(!strstr(cudajit_program_ptx(linked, NULL), "other"));
  CHECK_EQUAL(cudajit_program_kernel_count(linked), 2);
  CHECK_EQUAL(cudajit_program_global_count(linked), 3); // `base`, and the `own` of each object
  const cudajit_kernel_info *kernel;
  OK(cudajit_program_find_kernel(linked, "both<1>", &kernel));
  CHECK_EQUAL(kernel->param_count, 1);
}

TEST(link_names_what_is_wrong) {
  cudajit_program *linked;
  cudajit_program *definer = part("__device__ int f() { return 1; }");
  FAILS(join(definer, definer, &linked), COMPILE, "multiply defined");
  FAILS(join(definer, part("__device__ void g(); __global__ void k() { g(); }"), &linked), COMPILE,
        "'g()' is used but never defined");
  FAILS(join(definer, compile("", NULL), &linked), INVALID_ARGUMENT, "program 2 cannot be linked");
  FAILS(join(definer, compile("", LIST("-rdc=true", "-arch=sm_80")), &linked), TARGET, "one GPU");
}
