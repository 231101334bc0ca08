// Whole kernels against the same computation on the CPU, on random data.
#include "device.h"

#include <math.h>
#include <unistd.h>

static uint32_t blocks_for(int n, int threads) { return (uint32_t)((n + threads - 1) / threads); }

ANY_DEVICE_TEST(saxpy) {
  enum { N = 1000003 };
  const size_t size = N * sizeof(float);
  cudajit_kernel *kernel = kernel_of(load("saxpy.cu", LIST("-lineinfo"), NULL), "saxpy");
  const float *x = random_floats(N, -1, 1);
  const float *y = random_floats(N, -1, 1);
  void *device_y = to_device(y, size);
  uint32_t threads;
  OK(cudajit_kernel_suggest_block(kernel, 0, &threads));
  CHECK(threads >= 32 && threads <= 1024 && threads % 32 == 0);
  OK(cudajit_launch(kernel, LINE(blocks_for(N, (int)threads), threads),
                    ARGS(cudajit_arg_i32(N), cudajit_arg_f32(2.7F), POINTER(to_device(x, size)),
                         POINTER(device_y))));
  const float *got = from_device(device_y, size);
  for (int i = 0; i < N; i++) CHECK_NEAR(got[i], fmaf(2.7F, x[i], y[i]), 0);
}

ANY_DEVICE_TEST(tiled_matrix_product) {
  enum { ROWS = 201, INNER = 150, COLUMNS = 173 };
  cudajit_kernel *kernel = kernel_of(load("matmul.cu", LIST("-DTILE=16"), NULL), "matmul");
  const float *a = random_floats((size_t)ROWS * INNER, -1, 1);
  const float *b = random_floats((size_t)INNER * COLUMNS, -1, 1);
  void *c = poisoned(sizeof(float[ROWS][COLUMNS]));
  OK(cudajit_launch(
      kernel, SHAPE(.grid = {blocks_for(COLUMNS, 16), blocks_for(ROWS, 16)}, .block = {16, 16}),
      ARGS(POINTER(to_device(a, sizeof(float[ROWS][INNER]))),
           POINTER(to_device(b, sizeof(float[INNER][COLUMNS]))), POINTER(c), cudajit_arg_i32(ROWS),
           cudajit_arg_i32(INNER), cudajit_arg_i32(COLUMNS))));
  const float *got = from_device(c, sizeof(float[ROWS][COLUMNS]));
  for (int i = 0; i < ROWS * COLUMNS; i++) {
    double sum = 0;
    for (int k = 0; k < INNER; k++)
      sum += (double)a[i / COLUMNS * INNER + k] * b[k * COLUMNS + i % COLUMNS];
    CHECK_NEAR(got[i], sum, 3e-5);
  }
}

DEVICE_TEST(template_reduction) {
  enum { N = 500001, BLOCKS = 40 };
  cudajit_module *module =
      load("reduce.cu", NULL, LIST("reduce<float, 256>", "reduce<long long, 64>"));
  const float *reals = random_floats(N, 0, 1);
  int64_t *integers = allocate(N, sizeof *integers);
  for (int i = 0; i < N; i++) integers[i] = (int64_t)random_bits() / (1 << 24);
  void *sums = poisoned(BLOCKS * sizeof(int64_t));

  OK(cudajit_launch(
      kernel_of(module, "reduce<float,256>"), LINE(BLOCKS, 256),
      ARGS(POINTER(to_device(reals, N * sizeof *reals)), POINTER(sums), cudajit_arg_i32(N))));
  const float *real_sums = from_device(sums, BLOCKS * sizeof(float));
  OK(cudajit_launch(
      kernel_of(module, "reduce<long long, 64>"), LINE(BLOCKS, 64),
      ARGS(POINTER(to_device(integers, N * sizeof *integers)), POINTER(sums), cudajit_arg_i32(N))));
  const int64_t *integer_sums = from_device(sums, BLOCKS * sizeof(int64_t));

  double real[BLOCKS] = {0};
  int64_t integer[BLOCKS] = {0};
  for (int i = 0; i < N; i++) {
    real[i / 256 % BLOCKS] += reals[i];
    integer[i / 64 % BLOCKS] += integers[i];
  }
  for (int i = 0; i < BLOCKS; i++) {
    CHECK_NEAR(real_sums[i], real[i], 1e-6 * real[i]);
    CHECK_EQUAL(integer_sums[i], integer[i]);
  }
}

ANY_DEVICE_TEST(histogram) {
  enum { N = 3000017 };
  cudajit_kernel *kernel = kernel_of(load("histogram.cu", NULL, NULL), "histogram");
  uint32_t expected[256] = {0};
  void *bins = to_device(expected, sizeof expected);
  uint8_t *bytes = allocate(N, 1);
  for (int i = 0; i < N; i++)
    expected[bytes[i] = (uint8_t)(random_bits() % 256 * (uint64_t)i / N)]++;
  OK(cudajit_launch(kernel, LINE(100, 256),
                    ARGS(POINTER(to_device(bytes, N)), cudajit_arg_u64(N), POINTER(bins))));
  CHECK(memcmp(from_device(bins, sizeof expected), expected, sizeof expected) == 0);
}

static int clamp(int value, int end) { return value < 0 ? 0 : value < end ? value : end - 1; }

ANY_DEVICE_TEST(stencil_with_constant_weights) {
  enum { WIDTH = 301, HEIGHT = 203, CELLS = WIDTH * HEIGHT };
  cudajit_module *module = load("stencil.cu", NULL, NULL);
  const float *weights = random_floats(9, -1, 1);
  const float *in = random_floats(CELLS, -1, 1);
  void *global;
  size_t size;
  OK(cudajit_module_global(module, "weights", &global, &size));
  CHECK_EQUAL(size, 9 * sizeof(float));
  OK(cudajit_upload(device, global, weights, size, NULL));
  void *out = poisoned(CELLS * sizeof(float));
  OK(cudajit_launch(kernel_of(module, "stencil"),
                    SHAPE(.grid = {blocks_for(WIDTH, 32), blocks_for(HEIGHT, 8)}, .block = {32, 8}),
                    ARGS(POINTER(to_device(in, CELLS * sizeof(float))), POINTER(out),
                         cudajit_arg_i32(WIDTH), cudajit_arg_i32(HEIGHT))));
  const float *got = from_device(out, CELLS * sizeof(float));
  for (int i = 0; i < CELLS; i++) {
    double sum = 0;
    for (int k = 0; k < 9; k++)
      sum += (double)weights[k] *
             in[clamp(i / WIDTH + k / 3 - 1, HEIGHT) * WIDTH + clamp(i % WIDTH + k % 3 - 1, WIDTH)];
    CHECK_NEAR(got[i], sum, 2e-6);
  }
  OK(cudajit_module_global(module, "cells_done", &global, NULL));
  CHECK_EQUAL(*(uint32_t *)from_device(global, sizeof(uint32_t)), CELLS);
}

static double normal_cdf(double x) { return 0.5 * erfc(-x / sqrt(2)); }

static void check_black_scholes(const char *const *options, double tolerance) {
  enum { N = 100000 };
  const size_t size = N * sizeof(float);
  cudajit_kernel *kernel = kernel_of(load("black_scholes.cu", options, NULL), "black_scholes");
  const float *spot = random_floats(N, 5, 100);
  const float *strike = random_floats(N, 1, 100);
  const float *years = random_floats(N, 0.25, 10);
  const struct {
    float rate, volatility;
  } market = {0.02F, 0.3F};
  void *prices = poisoned(2 * size);
  OK(cudajit_launch(kernel, LINE(blocks_for(N, 128), 128),
                    ARGS(POINTER(to_device(spot, size)), POINTER(to_device(strike, size)),
                         POINTER(to_device(years, size)), cudajit_arg_bytes(&market, sizeof market),
                         POINTER(prices), cudajit_arg_i32(N))));
  const float (*got)[2] = from_device(prices, 2 * size);
  for (int i = 0; i < N; i++) {
    double time = years[i];
    double spread = market.volatility * sqrt(time);
    double discounted = strike[i] * exp(-market.rate * time);
    double d1 = log(spot[i] / discounted) / spread + spread / 2;
    double call = spot[i] * normal_cdf(d1) - discounted * normal_cdf(d1 - spread);
    CHECK_NEAR(got[i][0], call, tolerance);
    CHECK_NEAR(got[i][1], call - spot[i] + discounted, tolerance);
  }
}

ANY_DEVICE_TEST(black_scholes) { check_black_scholes(NULL, 5e-5); }
DEVICE_TEST(black_scholes_with_fast_math) { check_black_scholes(LIST("--use_fast_math"), 2e-4); }

// The reference library is built for glibc.
#ifdef __GLIBC__
#include <openssl/evp.h>

DEVICE_TEST(hashcat_md5_and_sha256) {
  enum { COUNT = 1000000, ROOM = 128, DIGEST = 48 };
  const char *folder = getenv("CUDAJIT_TEST_HASHCAT");
  if (!folder) folder = "/usr/share/hashcat/OpenCL";
  if (access(folder, R_OK)) skip("the package hashcat-data is not installed");
  cudajit_module *module =
      load("hashcat.cu",
           LIST("-I", folder, "--restrict", "--device-as-default-execution-space",
                "-DKERNEL_STATIC", "-DVENDOR_ID=32", "-DDEVICE_TYPE=4", "-DVECT_SIZE=1",
                "-DCUDA_ARCH=500", "-DLOCAL_MEM_TYPE=1", "-DDGST_ELEM=4", "-DDGST_R0=0",
                "-DDGST_R1=1", "-DDGST_R2=2", "-DDGST_R3=3", "-DHAS_PRMT=PTX", "-DHAS_MOV64=PTX",
                "-DHAS_BFE=PTX", "-DHAS_LOP3=PTX", "-DPTX=1"),
           NULL);

  uint8_t (*messages)[ROOM] = allocate(COUNT, ROOM);
  uint32_t *lengths = allocate(COUNT, sizeof *lengths);
  for (int i = 0; i < COUNT; i++) {
    lengths[i] = (uint32_t)(random_bits() % ROOM);
    for (uint32_t j = 0; j < lengths[i]; j++) messages[i][j] = (uint8_t)random_bits();
  }
  void *digests = poisoned((size_t)COUNT * DIGEST);
  OK(cudajit_launch(kernel_of(module, "hash"), LINE(blocks_for(COUNT, 128), 128),
                    ARGS(POINTER(to_device(messages, (size_t)COUNT * ROOM)),
                         POINTER(to_device(lengths, COUNT * sizeof *lengths)), POINTER(digests),
                         cudajit_arg_u32(COUNT))));
  const uint8_t (*got)[DIGEST] = from_device(digests, (size_t)COUNT * DIGEST);
  for (int i = 0; i < COUNT; i++) {
    uint8_t expected[DIGEST];
    CHECK(EVP_Digest(messages[i], lengths[i], expected, NULL, EVP_md5(), NULL));
    CHECK(EVP_Digest(messages[i], lengths[i], expected + 16, NULL, EVP_sha256(), NULL));
    if (memcmp(got[i], expected, DIGEST) != 0)
      FAIL("message %d of %u bytes differs", i, lengths[i]);
  }
}
#endif
