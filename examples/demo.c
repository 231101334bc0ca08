// Compiles a template kernel, runs it, checks the result and times each step. With no GPU it shows
// the PTX and the kernel's signature, and says why it did not run.
#include "cudajit.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 1 << 20, THREADS = 256 };

static const char source[] = "template <class T>\n"
                             "__global__ void axpy(int n, T a, const T *x, T *y) {\n"
                             "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                             "  if (i < n) y[i] += a * x[i];\n"
                             "}\n";
static const char *const name = "axpy<float>";

static void check(cudajit_error *error) {
  if (!error) return;
  fprintf(stderr, "%s%s\n", cudajit_error_log(error), cudajit_error_message(error));
  exit(1);
}

// Prints the time since the last call.
static void lap(const char *step) {
  static struct timespec last;
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  if (step)
    printf("%-28s %8.2f ms\n", step,
           1e3 * (double)(now.tv_sec - last.tv_sec) + 1e-6 * (double)(now.tv_nsec - last.tv_nsec));
  last = now;
}

static void show(const cudajit_program *program) {
  const cudajit_kernel_info *kernel;
  check(cudajit_program_find_kernel(program, name, &kernel));
  printf("\n%s\nkernel %s\n", cudajit_program_ptx(program, NULL), kernel->name);
  for (size_t i = 0; i < kernel->param_count; i++)
    printf("  %s: %s, %zu bytes\n", kernel->params[i]->name, kernel->params[i]->type,
           kernel->params[i]->size);
}

// Returns how many results are wrong.
static int run(cudajit_device *gpu, cudajit_program *program) {
  static float x[N];
  static float y[N];
  for (int i = 0; i < N; i++) x[i] = (float)i, y[i] = (float)(i % 7);
  void *gpu_x;
  void *gpu_y;
  lap(NULL);
  check(cudajit_alloc(gpu, sizeof x, &gpu_x));
  check(cudajit_alloc(gpu, sizeof y, &gpu_y));
  lap("create context, allocate");

  cudajit_module *module;
  cudajit_kernel *kernel;
  check(cudajit_module_load(gpu, program, &module));
  check(cudajit_module_kernel(module, name, &kernel));
  lap("load");

  check(cudajit_upload(gpu, gpu_x, x, sizeof x, NULL));
  check(cudajit_upload(gpu, gpu_y, y, sizeof y, NULL));
  lap("upload");

  cudajit_launch_desc launch = {
      .struct_size = sizeof launch, .grid = {N / THREADS}, .block = {THREADS}};
  cudajit_arg args[] = {cudajit_arg_i32(N), cudajit_arg_f32(3), cudajit_arg_pointer(gpu_x),
                        cudajit_arg_pointer(gpu_y)};
  check(cudajit_launch(kernel, &launch, args, 4));
  check(cudajit_device_synchronize(gpu));
  lap("launch and wait");

  check(cudajit_download(gpu, y, gpu_y, sizeof y, NULL));
  lap("download");
  check(cudajit_free(gpu, gpu_x));
  check(cudajit_free(gpu, gpu_y));
  cudajit_module_release(module);

  int wrong = 0;
  for (int i = 0; i < N; i++) wrong += y[i] != (float)(3 * i + i % 7);
  return wrong;
}

int main(void) {
  printf("%s\n", source);
  lap(NULL);
  cudajit_device *gpu;
  cudajit_error *no_gpu = cudajit_device_open("any", &gpu);
  lap("look for a device");

  cudajit_compile_desc desc = {.struct_size = sizeof desc,
                               .source = source,
                               .target = gpu ? cudajit_device_describe(gpu)->target : NULL,
                               .name_expressions = &name,
                               .name_expression_count = 1};
  cudajit_program *program;
  check(cudajit_compile(&desc, &program));
  lap("compile");

  int wrong = 0;
  if (no_gpu) {
    show(program);
    printf("\nIt did not run: %s\n", cudajit_error_message(no_gpu));
  } else {
    wrong = run(gpu, program);
    printf("\nIt ran on %s as %s: %d of %d results are right.\n",
           cudajit_device_describe(gpu)->name, cudajit_program_target(program), N - wrong, N);
  }
  cudajit_error_free(no_gpu);
  cudajit_program_release(program);
  cudajit_device_release(gpu);
  return wrong != 0;
}
