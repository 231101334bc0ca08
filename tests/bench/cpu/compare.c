// Times the CPU device against PoCL and OpenMP, checked kernels against unchecked ones, and plain C
// against Clang's build, in turns.
#define CL_TARGET_OPENCL_VERSION 120
#include "device.h"

#include <CL/cl.h>
#include <math.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

enum { ROUNDS = 21, FLOATS = 1 << 24, BYTES = FLOATS * sizeof(float) };

double sieve(void), heap_sort(void), orbit(void);

static void saxpy(const float *a, float *out, int n) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) out[i] = 2.5F * a[i] + out[i];
}

static void stencil(const float *a, float *out, int n) {
#pragma omp parallel for
  for (int y = 1; y < n - 1; y++)
    for (int i = y * n + 1; i < y * n + n - 1; i++)
      out[i] = 0.6F * a[i] + 0.1F * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n]);
}

static const struct work {
  const char *name;
  int n;
  uint32_t block[2];
  void (*loop)(const float *, float *, int);
} works[] = {{"saxpy", FLOATS, {256, 1}, saxpy},
             {"stencil", 4096, {32, 8}, stencil},
             {"black_scholes", 1 << 20, {256, 1}},
             {"mandelbrot", 1024, {16, 16}},
             {"matmul_tiled", 512, {16, 16}},
             {"reduce", 1 << 23, {256, 1}},
             {"nbody", 8192, {256, 1}},
             {"transpose", 4096, {16, 16}}};

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

// The pause lets the threads of the previously timed call stop spinning.
#define TIME(result, call) (usleep(3000), (result) = now(), (call), (result) = now() - (result))

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double times[ROUNDS]) {
  qsort(times, ROUNDS, sizeof *times, compare);
  return times[ROUNDS / 2];
}

static size_t rows_of(const struct work *work) { return work->block[1] > 1 ? (size_t)work->n : 1; }

static void launch(cudajit_module *module, const struct work *work, void *const memory[3]) {
  OK(cudajit_launch(
      kernel_of(module, work->name),
      SHAPE(.grid = {(uint32_t)work->n / work->block[0], (uint32_t)rows_of(work) / work->block[1]},
            .block = {work->block[0], work->block[1]}),
      ARGS(POINTER(memory[0]), POINTER(memory[1]), POINTER(memory[2]), cudajit_arg_i32(work->n))));
}

static void enqueue(cl_command_queue queue, cl_kernel kernel, const struct work *work) {
  CHECK(!clEnqueueNDRangeKernel(queue, kernel, 2, NULL, (size_t[]){(size_t)work->n, rows_of(work)},
                                (size_t[]){work->block[0], work->block[1]}, 0, NULL, NULL) &&
        !clFinish(queue));
}

static void check_agree(const float *got, const float *expected) {
  double error = 0, size = 0;
  for (size_t i = 0; i < FLOATS; i++)
    error += fabsf(got[i] - expected[i]), size += fabsf(expected[i]);
  CHECK(size > 0 && error <= 1e-3 * size);
}

// cudajit, PoCL and OpenMP all work on the same memory.
static void prepare(void *memory[3]) {
  on_cpu = true, need_device();
  for (int i = 0; i < 3; i++) memory[i] = to_device(random_floats(FLOATS, 0, 1), BYTES);
}

static void against_pocl_and_openmp(void) {
  void *memory[3];
  prepare(memory);
  const char *source = read_file("bench/cpu/kernels.cu", NULL);
  cudajit_module *module = load_source(source, NULL, NULL);
  cl_platform_id platform;
  cl_device_id peer;
  char version[256];
  CHECK(!clGetPlatformIDs(1, &platform, NULL) &&
        !clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &peer, NULL));
  CHECK(!clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version, version, NULL));
  CHECK_CONTAINS(version, "PoCL");
  cl_context context = clCreateContext(NULL, 1, &peer, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, peer, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  CHECK(!clBuildProgram(program, 1, &peer, "", NULL, NULL));
  cl_mem buffers[3];
  for (int i = 0; i < 3; i++)
    buffers[i] = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, memory[i], NULL);

  printf("%s, %u cores; %s\n\n| kernel | ms | PoCL, ms | ratio | OpenMP, ms | ratio "
         "|\n|---|---|---|---|---|---|\n",
         cudajit_device_describe(device)->name, cudajit_device_describe(device)->multiprocessors,
         version);
  double logs = 0;
  for (const struct work *work = works; work < works + COUNT(works); work++) {
    cl_kernel kernel = clCreateKernel(program, work->name, NULL);
    for (cl_uint i = 0; i < 3; i++)
      CHECK(!clSetKernelArg(kernel, i, sizeof(cl_mem), (void *)&buffers[i]));
    CHECK(!clSetKernelArg(kernel, 3, sizeof work->n, &work->n));
    memset(memory[2], 0, BYTES), enqueue(queue, kernel, work);
    float *expected = from_device(memory[2], BYTES);
    memset(memory[2], 0, BYTES), launch(module, work, memory), check_agree(memory[2], expected);
    if (work->loop)
      memset(memory[2], 0, BYTES), work->loop(memory[0], memory[2], work->n),
          check_agree(memory[2], expected);
    free(expected);

    double times[3][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      TIME(times[0][round], launch(module, work, memory));
      TIME(times[1][round], enqueue(queue, kernel, work));
      if (work->loop) TIME(times[2][round], work->loop(memory[0], memory[2], work->n));
    }
    double ours = median(times[0]);
    logs += log(ours / median(times[1]));
    printf("| %s | %.1f | %.1f | %.2f |", work->name, ours, median(times[1]),
           ours / median(times[1]));
    if (work->loop) printf(" %.1f | %.2f |\n", median(times[2]), ours / median(times[2]));
    else puts(" | |");
  }
  size_t count = COUNT(works);
  printf("| geometric mean | | | %.2f | | |\n\n", exp(logs / (double)count));
}

// When a device is opened, it takes the cores that the process may use at that moment.
static void on_one_core_and_two(void) {
  cpu_set_t allowed, chosen;
  cudajit_module *modules[2] = {0};
  void *memory[3] = {0};
  CHECK(!sched_getaffinity(0, sizeof allowed, &allowed) && CPU_COUNT(&allowed) >= 2);
  CPU_ZERO(&chosen);
  for (size_t core = 0; CPU_COUNT(&chosen) < 2; core++) {
    if (!CPU_ISSET(core, &allowed)) continue;
    CPU_SET(core, &chosen);
    CHECK(!sched_setaffinity(0, sizeof chosen, &chosen));
    device = NULL, prepare(memory);
    modules[CPU_COUNT(&chosen) - 1] =
        load_source(read_file("bench/cpu/kernels.cu", NULL), NULL, NULL);
  }
  const struct work work = {"nbody", 16384, {256, 1}};
  double times[2][ROUNDS];
  for (int round = 0; round < ROUNDS; round++)
    for (int i = 0; i < 2; i++) TIME(times[i][round], launch(modules[i], &work, memory));
  printf("Two cores run nbody %.2f times as fast as one.\n\n", median(times[0]) / median(times[1]));
}

static void against_clang(void) {
  static const struct {
    const char *name;
    double (*built)(void);
  } functions[] = {{"sieve", sieve}, {"heap_sort", heap_sort}, {"orbit", orbit}};
  cudajit_library *library;
  OK(cudajit_library_load(
      compile(read_file("bench/cpu/plain.c", NULL), LIST("-arch=cpu", "-x", "c")), NULL, 0,
      &library));
  puts("| plain C | ms | clang -O2, ms | ratio |\n|---|---|---|---|");
  for (size_t i = 0; i < COUNT(functions); i++) {
    cudajit_function ours;
    OK(cudajit_library_function(library, functions[i].name, &ours));
    double times[2][ROUNDS], got, expected;
    for (int round = 0; round < ROUNDS; round++) {
      TIME(times[0][round], got = ((double (*)(void))ours)());
      TIME(times[1][round], expected = functions[i].built());
      CHECK_NEAR(got, expected, 1e-6);
    }
    printf("| %s | %.1f | %.1f | %.2f |\n", functions[i].name, median(times[0]), median(times[1]),
           median(times[0]) / median(times[1]));
  }
}

static double processor_time(cudajit_module *module, const struct work *work, void *memory[3]) {
  clock_t start = clock();
  launch(module, work, memory);
  OK(cudajit_device_synchronize(device));
  return 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC;
}

// The other kinds are much slower, so they run once, on smaller arrays. Any report fails the test.
TEST(checks_by_itself) {
  void *memory[3];
  prepare(memory);
  const char *source = read_file("bench/cpu/kernels.cu", NULL);
  cudajit_module *modules[4];
  const char *const options[] = {"-w", "--check=memory", "--check", "--check=all"};
  for (int i = 0; i < 4; i++) modules[i] = load_source(source, LIST(options[i]), NULL);
  puts("| kernel | unchecked, ms | `--check=memory` | `--check` | `--check=all` |\n"
       "|---|---|---|---|---|");
  for (const struct work *work = works; work < works + COUNT(works); work++) {
    struct work small = *work;
    small.n /= work->n >= 1 << 20 ? 16 : 4;
    double times[3][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < 2; i++) times[i][round] = processor_time(modules[i], work, memory);
      times[2][round] = processor_time(modules[0], &small, memory);
    }
    printf("| %s | %.1f | %.1f |", work->name, median(times[0]),
           median(times[1]) / median(times[0]));
    for (int i = 2; i < 4; i++)
      printf(" %.1f |", processor_time(modules[i], &small, memory) / median(times[2]));
    puts("");
  }
}

TEST(speed_by_itself) {
  against_pocl_and_openmp();
  on_one_core_and_two();
  against_clang();
}
