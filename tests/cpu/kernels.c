// What is particular to kernels on the CPU: what cannot run there, and saved programs.
#include "device.h"

#include <sys/wait.h>
#include <unistd.h>

static void check_refused(const char *source, uint32_t line, const char *what) {
  cudajit_error *error = refusal(source, LIST("-arch=cpu"));
  CHECK_EQUAL(cudajit_error_diagnostic(error, 0)->line, line);
  CHECK_TEXT(cudajit_error_diagnostic(error, 0)->file, "source.cu");
  FAILS(error, COMPILE, what);
}

TEST(cpu_refuses_what_only_a_gpu_has_at_its_line) {
  check_refused("int f(int n) {\n  __syncthreads();\n  return n < 2 ? n : f(n - 1) + f(n - 2);\n}\n"
                "__global__ void k(int *p) { *p = f(*p); }",
                2, "recursive");
  FAILS(refusal("", LIST("-arch=" OTHER_CPU_TARGET)), UNSUPPORTED, "generates CPU code only for");
  if (ON_X86_64) FAILS(refusal("", LIST("-arch=cpu+v2")), TARGET, "AVX2");
  FAILS(refusal("", LIST("-arch=cpu+v9")), TARGET, "unknown target");
  FAILS(refusal("", LIST("--check")), OPTION, "compute-sanitizer");
}

TEST(cpu_threads_at_different_barriers_are_an_error) {
  on_cpu = true;
  cudajit_kernel *kernel =
      kernel_of(load_source("__global__ void k(int *p, unsigned split) {"
                            "  if (threadIdx.x < split) { p[0] = 1; __syncthreads(); p[1] = 2; }"
                            "  else { p[2] = 3; __syncthreads(); p[3]++; } }",
                            NULL, NULL),
                "k");
  void *memory = poisoned(16);
  for (uint32_t split = 0; split <= 64; split += 8) {
    OK(cudajit_launch(kernel, LINE(3, 64), ARGS(POINTER(memory), cudajit_arg_u32(split))));
    if (split % 64) FAILS(cudajit_device_synchronize(device), KERNEL_FAULT, "different barriers");
    else OK(cudajit_device_synchronize(device));
  }
}

static void check_doubles(cudajit_program *program) {
  cudajit_module *module;
  OK(cudajit_module_load(device, program, &module));
  int values[40];
  for (int i = 0; i < 40; i++) values[i] = i;
  OK(cudajit_launch(kernel_of(module, "reverse"), LINE(1, 40), ARGS(POINTER(values))));
  for (int i = 0; i < 40; i++) CHECK_EQUAL(values[i], 2 * (39 - i));
  cudajit_module_release(module);
}

TEST(cpu_runs_the_programs_of_format_3) {
  if (!ON_X86_64) skip("they are for x86-64");
  on_cpu = true, need_device();
  check_doubles(restored("fixtures/format-3.cjp"));
  if (!ON_LINUX) return;
  cudajit_library *library;
  cudajit_function function;
  OK(cudajit_library_load(restored("fixtures/format-3-plain.cjp"), NULL, 0, &library));
  OK(cudajit_library_function(library, "hypotenuse", &function));
  CHECK_NEAR(((double (*)(double, double))function)(3, 4), 5, 0);
}

#if ON_X86_64
TEST(cpu_takes_only_programs_for_its_instructions) {
  on_cpu = true, need_device();
  const char *source = read_file("fixtures/format-3.cu", NULL);
  cudajit_program *programs[] = {compile(source, LIST("-arch=cpu+v4")),
                                 compile(source, LIST("-arch=cpu+v3")), compile(source, NULL)};
  cudajit_module *module;
  FAILS(cudajit_module_load(device, programs[2], &module), TARGET, "compile it for the target cpu");
  bool has_v4 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
  if (has_v4) check_doubles(programs[0]);
  else
    FAILS(cudajit_module_load(device, programs[0], &module), TARGET,
          "lacks some of those instructions");
  OK(cudajit_module_load_best(device, programs, COUNT(programs), &module));
  CHECK(cudajit_module_program(module) == programs[!has_v4]);
}
#endif

TEST(cpu_is_used_only_when_asked_for) {
  setenv("CUDAJIT_DRIVER", scratch("none"), 1);
  FAILS(cudajit_device_open(NULL, &device), NO_DRIVER, "");
  OK(cudajit_device_open("any", &device));
  CHECK_TEXT(cudajit_device_describe(device)->id, "cpu:0");
}

TEST(cpu_still_runs_after_a_fork) {
  on_cpu = true;
  cudajit_kernel *kernel =
      kernel_of(load_source("__global__ void k(int *p) { atomicAdd(p, 1); }", NULL, NULL), "k");
  int count = 0;
  OK(cudajit_launch(kernel, LINE(1000, 10), ARGS(POINTER(&count))));
  pid_t child = fork();
  OK(cudajit_launch(kernel, LINE(1000, 10), ARGS(POINTER(&count))));
  CHECK_EQUAL(count, 20000);
  if (!child) _exit(0);
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

TEST(cpu_memory_stays_flat_over_loads) {
  on_cpu = true, need_device();
  cudajit_program *kernels =
      compile(read_file("fixtures/format-3.cu", NULL), LIST("-arch=cpu", "-lineinfo"));
  cudajit_program *plain = compile("struct S { char *p = new char[4096]; ~S() { delete[] p; } } s;",
                                   LIST("-arch=cpu", "-x", "c++"));
  size_t settled = 0;
  for (int round = 0; round < 1100; round++) {
    if (round == 100) settled = memory_in_use();
    check_doubles(kernels);
    cudajit_library *library;
    OK(cudajit_library_load(plain, NULL, 0, &library));
    cudajit_library_release(library);
  }
  CHECK(memory_in_use() <= settled + 8192);
}

// After the first few hundred, the accesses of a long kernel call shared functions.
TEST(cpu_runs_long_straight_kernels) {
  enum { STEPS = 320, THREADS = 40 };
  on_cpu = true;
  cudajit_module *module = load_source(
      "template <class T> __device__ void step(T *p, int at, int i) { p[at] = p[at] * 3 + i; }\n"
      "__global__ void k(int *a, char *b, int stride) { int t = threadIdx.x;\n"
      "#pragma unroll\n"
      "  for (int i = 0; i < 320; i += 4) {"
      "    step(a, i * 40 + t, i); step(a, i * 40 + 40 + t * stride, i); step(b, i * 40 + t, i); } "
      "}",
      NULL, NULL);
  int *a = poisoned(sizeof(int) * STEPS * THREADS);
  char *b = poisoned((size_t)STEPS * THREADS);
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, THREADS),
                    ARGS(POINTER(a), POINTER(b), cudajit_arg_i32(3))));
  for (int at = 0; at < STEPS * THREADS; at++) {
    int i = at / (4 * THREADS) * 4;
    int within = at % (4 * THREADS);
    CHECK_EQUAL(a[at], within < THREADS || (within - THREADS) % 3 == 0 ? i - 3 : -1);
    CHECK_EQUAL(b[at], (char)(within < THREADS ? i - 3 : -1));
  }
}

TEST(cpu_does_not_unroll_nests_of_barriers) {
  size_t size;
  cudajit_program_save(compile(read_file("bench/kernels/bitonic.cu", NULL), LIST("-arch=cpu")),
                       &size);
  CHECK(size < 20000);
}
