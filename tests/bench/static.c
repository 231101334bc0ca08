// usage: static KERNEL.cu
// Prints the median microseconds of several calls on the first GPU, one to a line. The script
// `static` compares the figures of static and dynamic builds of this program.
#include "cudajit.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 41, CALLS = 200 };

static cudajit_device *device;
static cudajit_kernel *kernel;
static void *memory;
static char source[1 << 16];

static void check(cudajit_error *error) {
  if (error) fprintf(stderr, "%s\n", cudajit_error_message(error)), exit(1);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e6 * (double)time.tv_sec + 1e-3 * (double)time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static cudajit_program *compile(const char *text) {
  cudajit_compile_desc desc = {sizeof desc, text,
                               .target = cudajit_device_describe(device)->target};
  cudajit_program *program;
  check(cudajit_compile(&desc, &program));
  return program;
}

static void compile_only(void) { cudajit_program_release(compile(source)); }

static void launch(void) {
  cudajit_launch_desc desc = {sizeof desc, .grid = {1}, .block = {32}};
  cudajit_arg args[] = {cudajit_arg_i32(0), cudajit_arg_f32(2), cudajit_arg_pointer(memory),
                        cudajit_arg_pointer(memory)};
  check(cudajit_launch(kernel, &desc, args, 4));
}

static void launch_and_wait(void) { launch(), check(cudajit_device_synchronize(device)); }

static void download(void) {
  check(cudajit_download(device, &(int){0}, memory, sizeof(int), NULL));
}

static void report(const char *what, void (*call)(void), int calls) {
  double times[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    double start = now();
    for (int i = 0; i < calls; i++) call();
    times[round] = (now() - start) / calls;
    check(cudajit_device_synchronize(device));
  }
  qsort(times, ROUNDS, sizeof *times, ascending);
  printf("%s\t%.3f\n", what, times[ROUNDS / 2]);
}

int main(int argc, char **argv) {
  double start = now();
  check(cudajit_device_open("cuda", &device));
  printf("%s\t%.3f\n", argc > 1 ? "opening the GPU" : "opening the mock driver", now() - start);
  FILE *file = argc > 1 ? fopen(argv[1], "r") : NULL;
  if (!file) return argc > 1;
  size_t size = fread(source, 1, sizeof source - 1, file);
  fclose(file);
  if (!size) return 1;

  cudajit_module *module;
  check(
      cudajit_module_load(device,
                          compile("__global__ void saxpy(int n, float a, float *x, float *y) {"
                                  "  if (threadIdx.x < n) y[threadIdx.x] += a * x[threadIdx.x]; }"),
                          &module));
  check(cudajit_module_kernel(module, "saxpy", &kernel));
  check(cudajit_alloc(device, sizeof(int), &memory));
  report("a checked launch", launch, CALLS);
  report("a launch and a wait", launch_and_wait, CALLS / 4);
  report("a download of 4 bytes", download, CALLS / 4);
  report("a compile", compile_only, 1);
  return 0;
}
