// What only an OpenCL device has: its loader, its two kinds of pointer, and programs that are
// source.
#include "device.h"

#include <sys/wait.h>
#include <unistd.h>

static cudajit_kernel *open_with_svm(bool svm, const char *source) {
  setenv("CUDAJIT_OPENCL_SVM", svm ? "1" : "0", 1);
  on_opencl = true;
  cudajit_kernel *kernel = NULL;
  cudajit_error *error = cudajit_module_kernel(load_source(source, NULL, NULL), "k", &kernel);
  if (error) FAILS(error, UNSUPPORTED, "pass each pointer as an argument of its own");
  return kernel;
}

static void check_offsets(bool svm) {
  cudajit_kernel *kernel = open_with_svm(
      svm,
      "__device__ int base = 100; __global__ void k(short *to, const char *from, int *absent) {"
      "  __shared__ char s[4]; s[threadIdx.x] = from[threadIdx.x]; __syncthreads(); "
      "to[threadIdx.x] = base + s[3 - threadIdx.x] + !absent; }");
  char *from = to_device("\1\2\3\4\5\6\7", 8);
  short *to = poisoned(16);
  OK(cudajit_launch(kernel, LINE(1, 4), ARGS(POINTER(to), POINTER(from), POINTER(NULL))));
  OK(cudajit_launch(kernel, LINE(1, 4), ARGS(POINTER(to + 3), POINTER(from + 3), POINTER(NULL))));
  OK(cudajit_copy(device, to + 7, to + 1, 2, NULL));
  OK(cudajit_fill(device, to + 2, 0, 2, NULL));
  CHECK(memcmp(from_device(to + 1, 14), (short[]){104, 0, 108, 107, 106, 105, 104}, 14) == 0);
  FAILS(cudajit_launch(kernel, LINE(1, 4), ARGS(POINTER(to), POINTER(&kernel), POINTER(NULL))),
        LAUNCH_ARGUMENT, "argument 2 points to no memory");
  FAILS(cudajit_fill(device, to + 1, 0, 16, NULL), INVALID_ARGUMENT, "within one allocation");
  FAILS(cudajit_free(device, to + 1), INVALID_ARGUMENT, "did not allocate");
  OK(cudajit_free(device, to));
}

TEST(opencl_pointers_are_shared_virtual_memory) { check_offsets(true); }
TEST(opencl_pointers_are_reserved_addresses) { check_offsets(false); }

TEST(opencl_keeps_its_order_when_the_first_event_is_made) {
  cudajit_kernel *kernel = open_with_svm(
      true, "__global__ void k(volatile int *p, int n) { for (int i = 0; i < n; i++) *p += 1; }");
  int *count = to_device((int[]){0}, 4);
  cudajit_event *event;
  OK(cudajit_launch(kernel, LINE(1, 1), ARGS(POINTER(count), cudajit_arg_i32(300000))));
  OK(cudajit_event_create(device, &event));
  OK(cudajit_launch(kernel, LINE(1, 1), ARGS(POINTER(count), cudajit_arg_i32(1))));
  CHECK_EQUAL(*(int *)from_device(count, 4), 300001);
}

TEST(opencl_refuses_a_stream_of_another_handle) {
  on_opencl = true;
  need_device();
  int *out = poisoned(4);
  cudajit_device *again;
  cudajit_stream *stream;
  OK(cudajit_device_open(cudajit_device_describe(device)->id, &again));
  OK(cudajit_stream_create(again, &stream));
  FAILS(cudajit_fill(device, out, 0, 4, stream), INVALID_ARGUMENT, "another handle");
}

static const char follows[] =
    "struct In { int *p; }; __global__ void k(int **to, In in) { **to = *in.p + 1; }";

TEST(opencl_follows_pointers_in_shared_virtual_memory) {
  cudajit_kernel *kernel = open_with_svm(true, follows);
  if (!kernel) skip("the device has no shared virtual memory");
  int *cells = to_device((int[]){0, 41}, 8);
  int *second = cells + 1;
  OK(cudajit_launch(kernel, LINE(1, 1),
                    ARGS(POINTER(to_device((void *)&cells, sizeof cells)),
                         cudajit_arg_bytes((void *)&second, 8))));
  CHECK_EQUAL(*(int *)from_device(cells, 4), 42);
}

TEST(opencl_refuses_to_follow_reserved_addresses) { CHECK(!open_with_svm(false, follows)); }

TEST(opencl_gets_a_source_with_its_headers_and_macros) {
  on_opencl = true;
  write_scratch("once.h", "#pragma once\nconstant int once = 20;");
  cudajit_module *module =
      load_source("#include \"once.h\"\n#include <once.h>\nkernel void k(global int *p) { *p = "
                  "once + TWICE(__LINE__); }",
                  LIST("-x", "cl", "-I", scratch(""), "-DTWICE(x)=2 * x", "-cl-mad-enable"), NULL);
  int *out = poisoned(4);
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1), ARGS(POINTER(out))));
  CHECK_EQUAL(*(int *)from_device(out, 4), 26);
  FAILS(cudajit_module_load(device,
                            compile("#ifndef __CUDAJIT__\n#error only the device\n#endif",
                                    LIST("-x", "cl", "-arch=opencl")),
                            &module),
        DRIVER, "only the device");
  FAILS(cudajit_module_load(device, compile("", NULL), &module), TARGET,
        "compile it for the target opencl");
  pid_t child = fork();
  if (!child) {
    FAILS(cudajit_device_synchronize(device), DRIVER, "the child of a fork");
    _exit(0);
  }
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

TEST(opencl_is_absent_without_a_loader) {
  size_t count;
  setenv("CUDAJIT_OPENCL", scratch("none"), 1);
  FAILS(cudajit_device_count("opencl", &count), NO_DRIVER, "no OpenCL loader");
}

TEST(opencl_is_absent_without_a_platform) {
  setenv("OCL_ICD_VENDORS", scratch(""), 1);
  unsetenv("OCL_ICD_FILENAMES");
  cudajit_error *error = cudajit_device_open("opencl", &device);
  if (cudajit_error_code(error) == CUDAJIT_ERROR_NO_DRIVER) skip("NO OPENCL");
  FAILS(error, NO_DEVICE, "install a platform");
}

static cudajit_module *load_fixture(const char *path) {
  cudajit_module *module;
  need_device();
  cudajit_program *program = restored(path);
  OK(cudajit_module_load(device, program, &module));
  return module;
}

TEST(opencl_runs_the_program_of_format_4) {
  on_opencl = true;
  cudajit_module *module = load_fixture("fixtures/format-4.cjp");
  CHECK_CONTAINS(cudajit_program_host_source(cudajit_module_program(module), NULL), "int main()");
  int *out = poisoned(4);
  OK(cudajit_launch(kernel_of(module, "k"), SHAPE(.grid = {1}, .block = {1}, .shared_bytes = 4),
                    ARGS(POINTER(to_device((void *)&out, sizeof out)))));
  CHECK_EQUAL(*(int *)from_device(out, 4), 42);
}

// Format version 5 has a record that says that a translation uses warps. In version 4, only the
// translation's text shows that.
TEST(opencl_runs_warps_of_formats_4_and_5) {
  on_opencl = true;
  const char *const paths[] = {"fixtures/format-4-warps.cjp", "fixtures/format-5.cjp"};
  for (size_t i = 0; i < COUNT(paths); i++) {
    CHECK_EQUAL(read_file(paths[i], NULL)[8], 4 + i);
    cudajit_module *module = load_fixture(paths[i]);
    int *out = poisoned(64 * sizeof *out);
    OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 64), ARGS(POINTER(out))));
    const int *got = from_device(out, 64 * sizeof *out);
    for (int thread = 0; thread < 64; thread++) CHECK_EQUAL(got[thread], thread ^ 1);
  }
}

DEVICE_TEST(runs_the_opencl_program_of_format_4) {
  if (on_cpu && !ON_X86_64) skip("it is for x86-64");
  cudajit_module *module =
      load_fixture(on_cpu ? "fixtures/format-4-cpu.cjp" : "fixtures/format-4-gpu.cjp");
  cudajit_image *image;
  float *out = poisoned(4);
  OK(cudajit_image_create(
      device, &(cudajit_image_desc){sizeof(cudajit_image_desc), .width = 2, .height = 1}, &image));
  OK(cudajit_image_upload(image, (float[]){1, 42}, NULL));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1),
                    ARGS(POINTER(out), cudajit_arg_local(4), cudajit_arg_image(image),
                         cudajit_arg_sampler(NULL))));
  CHECK_NEAR(*(float *)from_device(out, 4), 42, 0);
}
