// What keeps the host safe from kernels on the CPU, and its threads from each other.
#include "device.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static cudajit_kernel *kernel_from(const char *source, const char *option) {
  on_cpu = true;
  return kernel_of(load_source(source, LIST(option), NULL), "k");
}

static pthread_t start(void *(*run)(void *), void *argument, size_t stack_bytes) {
  pthread_attr_t attributes;
  pthread_t thread;
  CHECK(!pthread_attr_init(&attributes));
  CHECK(!stack_bytes || !pthread_attr_setstacksize(&attributes, stack_bytes));
  CHECK(!pthread_create(&thread, &attributes, run, argument));
  return thread;
}

static void *finish(pthread_t thread) {
  void *result;
  CHECK(!pthread_join(thread, &result));
  return result;
}

static const char counting[] =
    "__global__ void k(int *count) { assert(count); atomicAdd(count, 1); }";

static void *count_and_wait(void *kernel) {
  int count = 0;
  OK(cudajit_launch(kernel, LINE(100, 10), ARGS(POINTER(&count))));
  CHECK_EQUAL(count, 1000);
  return cudajit_device_synchronize(device);
}

TEST(cpu_threads_run_whole_launches_after_anothers_fault) {
  cudajit_kernel *kernel = kernel_from(counting, NULL);
  OK(cudajit_launch(kernel, LINE(1, 1), ARGS(POINTER(NULL))));
  // The first thread that waits hears of the fault, and so does the thread that caused it.
  FAILS(finish(start(count_and_wait, kernel, 0)), KERNEL_FAULT, "assertion");
  OK(finish(start(count_and_wait, kernel, 0)));
  FAILS(cudajit_device_synchronize(device), KERNEL_FAULT, "assertion");
  OK(count_and_wait(kernel));
}

static atomic_int flags[2];

static void *spin(void *kernel) {
  uint32_t cores = cudajit_device_describe(device)->multiprocessors;
  return cudajit_launch(kernel, SHAPE(.grid = {cores}, .block = {1}, .cooperative = 1),
                        ARGS(POINTER(flags)));
}

TEST(cpu_threads_launch_while_another_kernel_spins) {
  cudajit_kernel *kernel = kernel_from(counting, NULL);
  cudajit_kernel *spinning = kernel_from(
      "__global__ void k(int *f) { atomicAdd(f, 1); while (!((volatile int *)f)[1]) {} }", NULL);
  // The second spinning launch needs all its blocks at once, although every core is taken.
  pthread_t threads[] = {start(spin, spinning, 0), start(spin, spinning, 0)};
  while (flags[0] < 2 * (int)cudajit_device_describe(device)->multiprocessors) usleep(100);
  OK(count_and_wait(kernel));
  flags[1] = 1;
  OK(finish(threads[0]));
  OK(finish(threads[1]));
}

TEST(cpu_threads_stop_waiting_for_a_block_that_failed) {
  OK(spin(kernel_from("__global__ void k(volatile int *f) {"
                      "  assert(blockIdx.x + 1 < gridDim.x); while (!*f) {} }",
                      NULL)));
  FAILS(cudajit_device_synchronize(device), KERNEL_FAULT, "assertion");
}

static atomic_bool stops;

static void *use_the_device(void *kernel) {
  while (!stops) {
    for (int i = 0; i < 50; i++) OK(cudajit_free(device, poisoned(64)));
    OK(cudajit_launch(kernel, LINE(2, 1), ARGS(POINTER(NULL))));
    FAILS(cudajit_device_synchronize(device), KERNEL_FAULT, "assertion");
  }
  return NULL;
}

TEST(cpu_works_after_a_fork_while_another_thread_uses_it) {
  cudajit_kernel *kernel = kernel_from(counting, NULL);
  pthread_t thread = start(use_the_device, kernel, 0);
  for (int round = 0; round < 100; round++) {
    pid_t child = fork();
    if (!child) {
      alarm(60);
      cudajit_error_free(cudajit_device_synchronize(device));
      OK(cudajit_free(device, poisoned(64)));
      OK(count_and_wait(kernel));
      _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    CHECK_EQUAL(status, 0);
  }
  stops = true;
  finish(thread);
}

static const char recursive[] =
    "__device__ int f(int *p, int n) { int a[WORDS]; for (int i = 0; i < WORDS; i++) a[i] = i + n;"
    "  return n ? f(p, n - 1) % a[p[1]] + 1 : 0; }"
    "__global__ void k(int *p, int n) { if (f(p, n) != n) *p = 1; }";

static void *recurse(void *kernel) {
  int words[2] = {0};
  OK(cudajit_launch(kernel, LINE(2, 1), ARGS(POINTER(words), cudajit_arg_i32(1000))));
  CHECK_EQUAL(words[0], 0);
  return cudajit_device_synchronize(device);
}

TEST(cpu_threads_with_small_stacks_can_launch) {
  OK(finish(
      start(recurse, kernel_from(recursive, "-DWORDS=256"), ON_X86_64 ? 32 << 10 : 128 << 10)));
}

TEST(cpu_threads_survive_an_overflow_of_the_stack) {
  // The last two frames are larger than the guard below the stack, and than the stack.
  for (const char *const *words = LIST("4096", "500000", "4000000"); *words; words++)
    FAILS(recurse(kernel_from(recursive, format("-DWORDS=%s", *words))), KERNEL_FAULT,
          "overflows its stack");
  FAILS(recurse(kernel_from("__device__ int (*volatile next)(int);"
                            "__device__ int f(int n) { return next(n) / n; }"
                            "__global__ void k(int *p, int n) { next = f; *p = next(n); }",
                            NULL)),
        KERNEL_FAULT, "overflows its stack");
  OK(recurse(kernel_from(recursive, "-DWORDS=256")));
}

TEST(cpu_kernels_ignore_the_hosts_floating_point_mode) {
  cudajit_kernel *kernel = kernel_from(
      "__global__ void k(float *p) { p[0] += 0x1p-30f; p[1] /= 2; p[2] /= p[2]; }", NULL);
  float values[] = {1, 0x1p-126F, 0};
  fenv_t usual;
  CHECK(fegetenv(&usual) == 0);
  set_hostile_float_mode();
  uint64_t before = float_mode();
  cudajit_error *error = cudajit_launch(kernel, LINE(1, 1), ARGS(POINTER(values)));
  uint64_t after = float_mode();
  CHECK(fesetenv(&usual) == 0);
  OK(error);
  CHECK_EQUAL(after, before);
  CHECK(values[0] == 1 && values[1] == 0x1p-127F && values[2] != values[2]);
}

TEST(cpu_printf_ignores_the_hosts_locale) {
  if (STATIC_PROGRAM) skip("a static program may have no locales");
  cudajit_kernel *kernel = kernel_from("__global__ void k() { printf(\"%.1f\", 2.5); }", NULL);
  const char *definition = write_scratch(
      "comma.txt",
      "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
  const char *characters = write_scratch("characters.txt", "CHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
  // localedef fails for the categories that are missing, but writes the locale.
  const char *command = format("localedef -c -f '%s' -i '%s' '%s' 2>/dev/null", characters,
                               definition, scratch("comma"));
  CHECK(system(command) != -1); // NOLINT(bugprone-command-processor)
  setenv("LOCPATH", scratch(""), 1);
  if (!setlocale(LC_NUMERIC, "comma")) skip("localedef made no locale");
  start_capture(stdout);
  OK(cudajit_launch(kernel, LINE(1, 1), NULL, 0));
  printf(" %.1f", 2.5);
  CHECK_TEXT(end_capture(stdout), "2.5 2,5");
}

// With a time that grows with the square of the allocations, this takes many minutes.
TEST(cpu_memory_of_a_million_mallocs_is_handled) {
  cudajit_kernel *kernel =
      kernel_from("__global__ void k(int **all, int frees) {"
                  "  int i = blockIdx.x * 100 + threadIdx.x;"
                  "  if (frees) assert(*all[i] == i), free(all[i]); else all[i] = new int(i); }",
                  NULL);
  void *all = poisoned(1000000 * sizeof(void *));
  for (int frees = 0; frees < 2; frees++)
    OK(cudajit_launch(kernel, LINE(10000, 100), ARGS(POINTER(all), cudajit_arg_i32(frees))));
  OK(cudajit_device_synchronize(device));
}
