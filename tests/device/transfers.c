// The kinds of memory, copies of regions, and tensor maps.
#include "device.h"

static const char doubling[] = "__global__ void twice(int *p) { p[threadIdx.x] *= 2; }";

static void twice(cudajit_module *module, void *memory, cudajit_stream *stream) {
  OK(cudajit_launch(kernel_of(module, "twice"), SHAPE(.grid = {1}, .block = {2}, .stream = stream),
                    ARGS(POINTER(memory))));
}

static bool is_unsupported(cudajit_error *error) {
  bool expected = on_opencl && cudajit_error_code(error) == CUDAJIT_ERROR_UNSUPPORTED;
  if (expected) cudajit_error_free(error);
  else OK(error);
  return expected;
}

ANY_DEVICE_TEST(managed_memory_is_shared_with_the_host) {
  cudajit_module *module = load_source(doubling, on_cpu ? LIST("--check=all") : NULL, NULL);
  void *memory;
  if (is_unsupported(cudajit_alloc_managed(device, sizeof(int[2]), &memory)))
    skip("the device has no fine-grained shared virtual memory");
  int *values = memcpy(memory, (int[]){4, 21}, sizeof(int[2]));
  twice(module, values, NULL);
  OK(cudajit_device_synchronize(device));
  CHECK(values[0] == 8 && values[1] == 42);
  OK(cudajit_free(device, memory));
}

ANY_DEVICE_TEST(streams_allocate_and_free_in_order) {
  cudajit_module *module = load_source(doubling, NULL, NULL);
  cudajit_stream *stream;
  OK(cudajit_stream_create(device, &stream));
  void *memory;
  int values[2] = {4, 21};
  OK(cudajit_stream_alloc(stream, sizeof values, &memory));
  OK(cudajit_upload(device, memory, values, sizeof values, stream));
  twice(module, memory, stream);
  OK(cudajit_download(device, values, memory, sizeof values, stream));
  OK(cudajit_stream_free(stream, memory));
  OK(cudajit_stream_alloc(stream, sizeof values, &memory));
  OK(cudajit_stream_synchronize(stream));
  CHECK(values[0] == 8 && values[1] == 42);
  OK(cudajit_free(device, memory));
}

DEVICE_TEST(kernels_use_registered_memory) {
  cudajit_module *module = load_source(doubling, on_cpu ? LIST("--check=all") : NULL, NULL);
  int *values = allocate(2, sizeof *values);
  values[1] = 21;
  void *address;
  OK(cudajit_register_host(device, values, sizeof(int[2]), &address));
  cudajit_error *again = cudajit_register_host(device, values + 1, sizeof(int), NULL);
  CHECK(again);
  twice(module, address, NULL);
  OK(cudajit_device_synchronize(device));
  CHECK_EQUAL(values[1], 42);
  OK(cudajit_unregister_host(device, values));
  CHECK(cudajit_unregister_host(device, values));
  if (!on_cpu) return;
  twice(module, address, NULL);
  FAILS(cudajit_device_synchronize(device), KERNEL_FAULT, "twice");
}

DEVICE_TEST(devices_tell_their_free_memory_and_caches) {
  need_device();
  const cudajit_device_info *info = cudajit_device_describe(device);
  uint64_t bytes;
  OK(cudajit_device_unused_memory(device, &bytes));
  CHECK(bytes > 16 << 20 && bytes < info->memory_bytes);
  CHECK(info->cache_bytes >= 128 << 10 && info->cache_bytes < 2ULL << 30);
  CHECK(info->shared_bytes_per_multiprocessor >= info->max_shared_bytes);
  if (on_cpu) return;
  uint8_t uuid[16];
  DRIVER("cuDeviceGetUuid_v2", W(uuid), 0);
  CHECK(memcmp(uuid, info->uuid, sizeof uuid) == 0);
}

enum { SLICES = 3, ROWS = 4, BYTES = 5 };
typedef uint8_t small_box[SLICES][ROWS][BYTES];
typedef uint8_t large_box[SLICES + 1][ROWS + 2][BYTES + 3];

// Uploads a small box into a large one, copies it to another place in a large one on the other
// device, and downloads its last two slices.
static void check_regions(cudajit_device *first, cudajit_device *second) {
  small_box values, back = {0};
  const size_t bytes = sizeof values;
  for (size_t i = 0; i < bytes; i++) ((uint8_t *)values)[i] = (uint8_t)(i + 1);
  large_box *a, *b, got, expected = {0};
  OK(cudajit_alloc(first, sizeof *a, (void **)&a));
  OK(cudajit_alloc(second, sizeof *b, (void **)&b));
  OK(cudajit_fill(second, b, 0, sizeof *b, NULL));
  cudajit_region_desc region = {0,
                                &(*a)[1][2][3],
                                values,
                                first,
                                NULL,
                                BYTES,
                                ROWS,
                                SLICES,
                                .to_pitch = BYTES + 3,
                                .to_slice_rows = ROWS + 2};
  OK(cudajit_copy_region(&region));
  region = (cudajit_region_desc){0,    &(*b)[0][1][1], region.to, second,    first,    BYTES,
                                 ROWS, SLICES,         BYTES + 3, BYTES + 3, ROWS + 2, ROWS + 2};
  OK(cudajit_copy_region(&region));
  OK(cudajit_download(second, got, b, sizeof got, NULL));
  for (int z = 0; z < SLICES; z++)
    for (int y = 0; y < ROWS; y++) memcpy(&expected[z][y + 1][1], values[z][y], BYTES);
  CHECK(memcmp(got, expected, sizeof got) == 0);

  OK(cudajit_copy_region(&(cudajit_region_desc){0, back[1], &(*b)[1][1][1], NULL, second, BYTES,
                                                ROWS, 2, .from_pitch = BYTES + 3,
                                                .from_slice_rows = ROWS + 2}));
  memset(values[0], 0, sizeof values[0]);
  CHECK(memcmp(back, values, sizeof back) == 0);

  // Packed rows become a single one.
  OK(cudajit_copy_region(
      &(cudajit_region_desc){0, a, b, first, second, BYTES + 3, ROWS + 2, SLICES + 1}));
  OK(cudajit_download(first, got, a, sizeof got, NULL));
  CHECK(memcmp(got, expected, sizeof got) == 0);
}

ANY_DEVICE_TEST(regions_are_copied_within_and_between_devices) {
  need_device();
  check_regions(device, device);
  cudajit_device *other;
  OK(cudajit_device_open("cpu", &other));
  check_regions(device, other);
  check_regions(other, device);
  if (on_cpu || on_opencl) return;
  // To the driver, a second context is a peer.
  void *context = NULL;
  DRIVER("cuCtxCreate_v2", W(&context), 0, 0);
  OK(cudajit_device_wrap_cuda(context, &other));
  check_regions(device, other);
}

ANY_DEVICE_TEST(regions_must_fit_their_memory) {
  need_device();
  char host[64] = {0};
  void *memory = poisoned(32);
  cudajit_region_desc region = {0, memory, host, device, NULL, 8, 4, .to_pitch = 9};
  FAILS(cudajit_copy_region(&region), INVALID_ARGUMENT, "within one allocation");
  CHECK_EQUAL(*(int *)from_device(memory, sizeof(int)), -1);
  region.to_pitch = 7;
  FAILS(cudajit_copy_region(&region), INVALID_ARGUMENT, "to_pitch is less than row_bytes");
  region.to_pitch = SIZE_MAX / 2;
  FAILS(cudajit_copy_region(&region), INVALID_ARGUMENT, "larger than any memory");
  region.to_device = NULL;
  FAILS(cudajit_copy_region(&region), INVALID_ARGUMENT, "both NULL");
}

TEST(gpu_tensor_map_loads_a_box) {
  cudajit_module *module = load_source(
      "#include <cuda/barrier>\n"
      "#include <cuda/ptx>\n"
      "struct alignas(64) Map { char bytes[128]; };\n"
      "__global__ void load(const __grid_constant__ Map map, float *out) {\n"
      "#if __CUDA_ARCH__ >= 900\n"
      "  namespace ptx = cuda::ptx;\n"
      "  __shared__ alignas(128) float box[8];\n"
      "  __shared__ cuda::std::uint64_t barrier;\n"
      "  ptx::mbarrier_init(&barrier, 1);\n"
      "  asm volatile(\"fence.proxy.async;\" ::: \"memory\");\n"
      "  ptx::mbarrier_arrive_expect_tx(ptx::sem_release, ptx::scope_cta, ptx::space_shared, "
      "&barrier, 32);\n"
      "  int at[2] = {4, 2};\n"
      "  ptx::cp_async_bulk_tensor(ptx::space_cluster, ptx::space_global, box, &map, at, "
      "&barrier);\n"
      "  for (int i = 0; i < 1000 && !ptx::mbarrier_try_wait_parity(&barrier, 0);) i++;\n"
      "  for (int i = 0; i < 8; i++) out[i] = box[i];\n"
      "#endif\n"
      "}",
      NULL, NULL);
  if (cudajit_device_describe(device)->compute_major < 9) skip("tensor maps need sm_90");
  float values[3][12];
  for (int y = 0; y < 3; y++)
    for (int x = 0; x < 12; x++) values[y][x] = (float)(100 * y + x);
  cudajit_tensor_desc desc = {0,
                              to_device(values, sizeof values),
                              {7, 3},
                              {sizeof values[0]},
                              {4, 2},
                              .prefetch_bytes = 128,
                              .fill_with_nan = 1};
  char map[CUDAJIT_TENSOR_MAP_BYTES];
  OK(cudajit_tensor_map(device, &desc, map));
  void *out = poisoned(sizeof(float[8]));
  OK(cudajit_launch(kernel_of(module, "load"), LINE(1, 1),
                    ARGS(cudajit_arg_bytes(map, sizeof map), POINTER(out))));
  const float *box = from_device(out, sizeof(float[8]));
  for (int i = 0; i < 8; i++) CHECK(i < 3 ? box[i] == (float)(204 + i) : __builtin_isnan(box[i]));
}
