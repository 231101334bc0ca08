// What the run-time API says when the driver is missing, old or failing.
#include "device.h"

static void use_mock(const char *gpus, const char *version) {
  setenv("CUDAJIT_DRIVER", MOCK_DRIVER, 1);
  setenv("MOCK_GPUS", gpus, 1);
  setenv("MOCK_VERSION", version, 1);
}

static cudajit_kernel *mock_kernel(void) {
  use_mock("90 75", "13000");
  return kernel_of(load_source("__global__ void k(float *x, int n, float2 v) {}", NULL, NULL), "k");
}

TEST(driver_that_is_missing_or_unfit) {
  cudajit_device *device;
  setenv("CUDAJIT_DRIVER", scratch("libcuda.so.1"), 1);
  FAILS(cudajit_device_open(NULL, &device), NO_DRIVER, "no NVIDIA driver");
  FAILS(refusal("", LIST("-arch=native")), NO_DRIVER, "no NVIDIA driver");
  setenv("CUDAJIT_DRIVER", SYSTEM_LIBRARY, 1);
  FAILS(cudajit_device_open("cuda", &device), NO_DRIVER, "is not the NVIDIA driver");
  use_mock("90", "10020");
  FAILS(cudajit_device_open(NULL, &device), DRIVER_TOO_OLD, "CUDA 10.2");
  use_mock(" ", "13000");
  setenv("MOCK_FAIL", "* 34", 1);
  FAILS(cudajit_device_open(NULL, &device), STUB_DRIVER, "stub");
  setenv("MOCK_FAIL", "cuInit 100", 1);
  cudajit_error *error = cudajit_device_open(NULL, &device);
  CHECK_EQUAL(cudajit_error_driver_code(error), 100);
  FAILS(error, NO_DEVICE, "CUDA_VISIBLE_DEVICES");
  unsetenv("MOCK_FAIL");
  FAILS(cudajit_device_open(NULL, &device), NO_DEVICE, "cannot find a GPU");
  use_mock("35", "13000");
  FAILS(cudajit_device_open(NULL, &device), UNSUPPORTED, "needs 5.0");
  FAILS(cudajit_device_open("cuda:1", &device), NO_DEVICE, "the last one is cuda:0");
  FAILS(cudajit_device_open("cuda:-1", &device), INVALID_ARGUMENT, "cuda:0");
  FAILS(cudajit_device_open("gpu", &device), INVALID_ARGUMENT, "no kind of device");
  FAILS(cudajit_device_wrap_cuda(NULL, &device), INVALID_ARGUMENT, "no current CUDA context");
  CHECK(!device);
}

TEST(driver_stub_of_the_toolkit) {
  const char *stub = "/usr/local/cuda/lib64/stubs/libcuda.so";
  FILE *file = fopen(stub, "rb");
  if (!file) skip("the CUDA toolkit is not installed");
  fclose(file);
  setenv("CUDAJIT_DRIVER", stub, 1);
  size_t count;
  FAILS(cudajit_device_count("cuda", &count), STUB_DRIVER, "stubs folder");
}

static void check_targets(const char *version, const char *gpus, const char *const *expected) {
  use_mock(gpus, version);
  for (size_t i = 0; expected[i]; i++) {
    OK(cudajit_device_open(format("cuda:%zu", i), &device));
    CHECK_TEXT(cudajit_device_describe(device)->target, expected[i]);
  }
  CHECK_TEXT(cudajit_program_target(compile("", LIST("-arch=native"))), expected[0]);
}

TEST(driver_oldest_gets_its_ptx) {
  check_targets("11000", "52 86", LIST("sm_52+ptx70", "sm_80+ptx70"));
}

TEST(driver_between_ptx_releases_gets_the_older) {
  check_targets("12060", "89 100", LIST("sm_89+ptx85", "sm_90+ptx85"));
}

TEST(driver_and_gpu_newer_than_llvm_get_the_newest_known) {
  check_targets("14020", "130 107 102", LIST("sm_121+ptx90", "sm_103+ptx90", "sm_100+ptx90"));
}

TEST(driver_loads_the_best_program_that_it_can) {
  use_mock("90 86 103 61", "12020");
  const char *const targets[] = {"sm_75", "sm_90a", "sm_90", "sm_80", "sm_86+ptx87", "sm_100f"};
  cudajit_program *programs[COUNT(targets)];
  for (size_t i = 0; i < COUNT(targets); i++) programs[i] = compile("", LIST("-arch", targets[i]));
  const char *const best[] = {"sm_90a+ptx80", "sm_80+ptx70", "sm_90+ptx78"};
  cudajit_module *module;
  for (size_t i = 0; i < COUNT(best); i++) {
    OK(cudajit_device_open(format("cuda:%zu", i), &device));
    OK(cudajit_module_load_best(device, programs, COUNT(programs), &module));
    CHECK_TEXT(cudajit_program_target(cudajit_module_program(module)), best[i]);
  }
  FAILS(cudajit_module_load(device, programs[5], &module), DRIVER_TOO_OLD, "CUDA 12.9");
  OK(cudajit_device_open("cuda:3", &device));
  FAILS(cudajit_module_load_best(device, programs, COUNT(programs), &module), TARGET,
        "compile it for sm_61+ptx82");
}

TEST(driver_never_sees_wrong_arguments) {
  cudajit_kernel *kernel = mock_kernel();
  float pair[2] = {0};
  cudajit_arg x = POINTER(NULL);
  cudajit_arg n = cudajit_arg_i32(1);
  cudajit_arg v = cudajit_arg_bytes(pair, sizeof pair);
  FAILS(cudajit_launch(kernel, LINE(1, 1), ARGS(x, n)), LAUNCH_ARGUMENT,
        "k(float *x, int n, float2 v) takes 3 arguments and got 2");
  FAILS(cudajit_launch(kernel, LINE(1, 1), ARGS(x, cudajit_arg_f32(1), v)), LAUNCH_ARGUMENT,
        "argument 2 must be an integer of 4 bytes (int), and is a floating-point number of 4");
  FAILS(cudajit_launch(kernel, LINE(1, 1), ARGS(x, cudajit_arg_i64(1), v)), LAUNCH_ARGUMENT,
        "is an integer of 8");
  FAILS(cudajit_launch(kernel, LINE(1, 1), ARGS(cudajit_arg_u64(0), n, v)), LAUNCH_ARGUMENT,
        "argument 1 must be a pointer");
  FAILS(cudajit_launch(kernel, LINE(1, 1), ARGS(x, n, POINTER(pair))), LAUNCH_ARGUMENT,
        "argument 3");
  FAILS(cudajit_launch(kernel, LINE(1, 1), ARGS(x, n, cudajit_arg_bytes(NULL, 8))), LAUNCH_ARGUMENT,
        "at NULL");
}

TEST(driver_never_sees_a_launch_that_is_too_large) {
  cudajit_kernel *kernel = mock_kernel();
  void *args[3] = {0};
  FAILS(cudajit_launch_unchecked(kernel, LINE(0, 1), args), LAUNCH_SIZE, "grid[0] is 0");
  FAILS(cudajit_launch_unchecked(kernel, SHAPE(.grid = {1, 70000}, .block = {1}), args),
        LAUNCH_SIZE, "grid[1] is 70000 and Mock GPU 0 allows at most 65535");
  FAILS(cudajit_launch_unchecked(kernel, SHAPE(.grid = {1}, .block = {32, 9}), args), LAUNCH_SIZE,
        "288 threads is too large; its registers or __launch_bounds__ allow at most 256");
  FAILS(cudajit_launch_unchecked(kernel, SHAPE(.grid = {1}, .block = {1}, .shared_bytes = 100001),
                                 args),
        LAUNCH_SIZE, "exceed the 100000");
  cudajit_device *other;
  cudajit_stream *foreign;
  OK(cudajit_device_open("cuda:1", &other));
  OK(cudajit_stream_create(other, &foreign));
  FAILS(cudajit_launch_unchecked(kernel, SHAPE(.grid = {1}, .block = {1}, .stream = foreign), args),
        INVALID_ARGUMENT, "belongs to cuda:1");
}

TEST(driver_failures_keep_their_kind) {
  mock_kernel();
  void *memory;
  setenv("MOCK_FAIL", "cuMemAlloc_v2 2", 1);
  FAILS(cudajit_alloc(device, 1234, &memory), OUT_OF_MEMORY, "1234 bytes of device memory");
  setenv("MOCK_FAIL", "cuStreamCreate 999", 1);
  cudajit_stream *stream;
  FAILS(cudajit_stream_create(device, &stream), DRIVER, "cannot create a stream");
  CHECK(!memory && !stream);
  FAILS(cudajit_upload(device, NULL, "x", 1, NULL), INVALID_ARGUMENT, "to is NULL");
  setenv("MOCK_FAIL", "cuCtxSynchronize 716", 1);
  FAILS(cudajit_device_synchronize(device), KERNEL_FAULT, "The context is lost");
  FAILS(cudajit_stream_create(device, &stream), KERNEL_FAULT, "restart the process");
  FAILS(cudajit_device_native(device, &memory), KERNEL_FAULT, "The context is lost");
}

TEST(driver_never_sees_a_bad_image) {
  mock_kernel();
  cudajit_image *image;
  FAILS(cudajit_image_create(device, &(cudajit_image_desc){.width = 4, .channels = 3}, &image),
        INVALID_ARGUMENT, "1, 2 or 4");
  FAILS(cudajit_image_create(device, &(cudajit_image_desc){.width = 4, .depth = 2}, &image),
        INVALID_ARGUMENT, "no height");
  OK(cudajit_image_create(
      device, &(cudajit_image_desc){.width = 4, .memory = &image, .format = CUDAJIT_FORMAT_I32},
      &image));
  uint64_t handle;
  FAILS(cudajit_image_surface(image, &handle), INVALID_ARGUMENT, "a view");
  FAILS(cudajit_image_texture(image, &(cudajit_sampler_desc){.interpolate = 1}, &handle),
        INVALID_ARGUMENT, "normalized_values");
  FAILS(cudajit_image_texture(image, &(cudajit_sampler_desc){.edge = {CUDAJIT_EDGE_WRAP}}, &handle),
        INVALID_ARGUMENT, "edge[0]");
}

TEST(driver_reports_resources_and_names_what_it_lacks) {
  use_mock("90", "13000");
  cudajit_module *module = load_source("__global__ void k() {}", NULL, NULL);
  const cudajit_kernel_usage *usage = cudajit_kernel_resources(kernel_of(module, "k"));
  CHECK(usage->constant_bytes == 20 && usage->local_bytes == 30 && usage->registers == 40);
  CHECK_TEXT(cudajit_module_log(module), "the mock assembler's log");
  const cudajit_device_info *info = cudajit_device_describe(device);
  CHECK(info->cache_bytes == 1 << 20 && info->shared_bytes_per_multiprocessor == 102400);
  cudajit_stream *stream;
  void *memory;
  OK(cudajit_stream_create(device, &stream));
  FAILS(cudajit_stream_alloc(stream, 4, &memory), DRIVER_TOO_OLD, "has no cuMemAllocAsync");
}

TEST(driver_gets_only_valid_tensor_maps) {
  use_mock("90 75", "13000");
  need_device();
  char map[CUDAJIT_TENSOR_MAP_BYTES];
  // NOLINTNEXTLINE(performance-no-int-to-ptr): this is the mock's allocation of 4,096 bytes
  const cudajit_tensor_desc good = {0, (void *)65536, {32, 32}, .box = {16, 8}};
  FAILS(cudajit_tensor_map(device, &good, map), DRIVER_TOO_OLD, "cuTensorMapEncodeTiled");
#define REFUSED(change, text)                                                                      \
  do {                                                                                             \
    cudajit_tensor_desc desc = good;                                                               \
    (void)(change);                                                                                \
    FAILS(cudajit_tensor_map(device, &desc, map), INVALID_ARGUMENT, text);                         \
  } while (0)
  REFUSED(desc.size[1] = 33, "within one allocation");
  REFUSED(desc.size[0] = 30, "no multiple of 16");
  REFUSED(desc.size[3] = 1, "a size of 0");
  REFUSED(desc.box[0] = 2, "multiple of 16 bytes");
  REFUSED(desc.box[1] = 257, "more than 256");
  REFUSED(desc.step[0] = 2, "step[0]");
  REFUSED(desc.swizzle_bytes = 32, "more bytes than swizzle_bytes");
  REFUSED(desc.prefetch_bytes = 96, "prefetch_bytes");
  REFUSED((desc.format = CUDAJIT_FORMAT_I32, desc.fill_with_nan = 1), "no NaN");
  OK(cudajit_device_open("cuda:1", &device));
  FAILS(cudajit_tensor_map(device, &good, map), UNSUPPORTED, "need sm_90");
}
