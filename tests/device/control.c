// Control flow: threads that diverge and reconverge, wait at barriers, or wait for each other.
#include "device.h"

static unsigned pick(unsigned count) { return (unsigned)(random_bits() % count); }

// Variables that start with u are the same in all threads.
static const char *expression(bool uniform, int depth) {
  static const char *const leaves[] = {"u0", "u1", "3", "7",     "a",
                                       "b",  "c",  "t", "in[t]", "in[t + 5]"};
  if (!depth) return leaves[pick(uniform ? 4 : COUNT(leaves))];
  const char *x = expression(uniform, depth - 1);
  const char *y = expression(uniform, (int)pick((unsigned)depth));
  switch (pick(uniform ? 7 : 10)) {
  case 0:
    return format("(%s + %s)", x, y);
  case 1:
    return format("(%s * 2654435761u ^ %s)", x, y);
  case 2:
    return format("(%s >> (%s & 7))", x, y);
  case 3:
    return format("(%s / (%s %% 9 + 1))", x, y);
  case 4:
    return format("in[(%s - %s) & 255]", x, y);
  case 5:
    return format("(%s & 2 ? %s : 11u)", x, y);
  case 6:
    return format("(unsigned)((float)(%s & 1023) * .25f + (unsigned char)%s)", x, y);
  case 7:
    return format("own[%s & 3]", x);
  case 8:
    return format("ECHO(%s)", x);
  default:
    return format("(unsigned)((unsigned long long)%s * %s >> 20)", x, y);
  }
}

static const char *condition(bool uniform) {
  return format("(%s) %% %u == 0", expression(uniform || !pick(3), 2), 2 + pick(3));
}

typedef struct {
  bool together; // whether all threads that have not returned take the same path here
  enum { NO_LOOP, COMMON_LOOP, OWN_LOOP } loop;
  int depth;
} place;

static const char *statements(place at);

static const char *compound(place at) {
  bool uniform = at.together && pick(2);
  place inside = {uniform, at.loop, at.depth - 1};
  unsigned label = pick(1000000000);
  switch (pick(5)) {
  case 0:
    return format("if (%s) { %s }", condition(uniform), statements(inside));
  case 1:
    return format("if (%s) { %s } else { %s }", condition(uniform), statements(inside),
                  statements(inside));
  case 2:
    return format("switch (%s %% 4) { case 0: %s case 1: %s break; case 3: %s }",
                  expression(uniform, 1), statements(inside), statements(inside),
                  statements(inside));
  case 3:
    inside.loop = uniform ? COMMON_LOOP : OWN_LOOP;
    return format("for (unsigned i = 0, n = %s %% 5; i < n; i++) { %s += i; %s }",
                  expression(uniform, 1), uniform ? "u0" : "a", statements(inside));
  default: // a loop with two entry points
    inside.together = false;
    return format("{ unsigned n = 0; if (%s) goto middle%u; top%u: %s middle%u: %s if (++n < 3 && "
                  "%s) goto top%u; }",
                  condition(false), label, label, statements(inside), label, statements(inside),
                  condition(false), label);
  }
}

static const char *statements(place at) {
  const char *text = "";
  for (unsigned left = 1 + pick(3); left; left--) {
    const char *next = format("%c += %s;", "abc"[pick(3)], expression(false, 2));
    unsigned kind = pick(12);
    if (kind < 5 && at.depth) next = compound(at);
    else if (kind < 7 && at.together) next = format("SYNC; u1 += %s;", expression(true, 1));
    else if (kind == 7)
      next = format("own[%s & 3] ^= %s;", expression(false, 1), expression(false, 1));
    else if (kind == 8) next = format("out[%u] += %s;", pick(2), expression(!pick(3), 1));
    else if (kind == 9 && !pick(3))
      next = format("if (%s && %s) return;", condition(false), condition(false));
    else if (kind == 10 && at.loop == OWN_LOOP)
      next = format("if (%s) %s;", condition(false), pick(2) ? "break" : "continue");
    text = format("%s%s\n", text, next);
  }
  return text;
}

// No thread's results depend on another's, so plain C can compute them one thread at a time.
DEVICE_TEST(random_control_flow_gives_what_plain_c_does) {
  enum { BLOCKS = 2, MOST_THREADS = BLOCKS * 100, RESULTS = 3 };
  const char *samples = getenv("CUDAJIT_TEST_SAMPLES");
  unsigned in[256];
  for (size_t i = 0; i < COUNT(in); i++) in[i] = (unsigned)random_bits();
  for (long round = 0; round < (samples ? strtol(samples, NULL, 10) : 30); round++) {
    const char *function =
        format("void f(unsigned t, const unsigned *in, unsigned *out) {\n"
               "unsigned a = in[t], b = t, c = 1, u0 = in[0], u1 = 5, own[4] = {1, 2, a, 4};\n%s%s"
               "out[2] = a + 3 * b + 5 * c + u0 + u1 + own[a & 3]; }\n",
               statements((place){true, NO_LOOP, 3}), statements((place){true, NO_LOOP, 2}));
    cudajit_module *module = load_source(
        format("%s__global__ void k(const unsigned *in, unsigned *out) {"
               "  unsigned t = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;"
               "  f(t, in, out + %d * t); }",
               function, RESULTS),
        LIST("-w", "-DSYNC=__syncthreads()",
             round % 3 ? "-DECHO(x)=(x)" : "-DECHO(x)=__shfl_xor_sync(__activemask(), x, 0)"),
        NULL);
    cudajit_program *plain;
    cudajit_library *library;
    cudajit_function reference;
    OK(try_compile((cudajit_compile_desc){.source = function, .name = "f.c", .target = "cpu"},
                   LIST("-w", "-G", "-DSYNC=", "-DECHO(x)=(x)"), &plain));
    OK(cudajit_library_load(plain, NULL, 0, &library));
    OK(cudajit_library_function(library, "f", &reference));
    static const uint32_t shapes[][2] = {{64, 1}, {33, 3}, {5, 7}};
    for (size_t s = 0; s < COUNT(shapes); s++) {
      unsigned expected[MOST_THREADS][RESULTS] = {0};
      void *out = to_device(expected, sizeof expected);
      OK(cudajit_launch(kernel_of(module, "k"),
                        SHAPE(.grid = {BLOCKS}, .block = {shapes[s][0], shapes[s][1]}),
                        ARGS(POINTER(to_device(in, sizeof in)), POINTER(out))));
      for (unsigned t = 0; t < BLOCKS * shapes[s][0] * shapes[s][1]; t++)
        ((void (*)(unsigned, const unsigned *, unsigned *))reference)(t, in, expected[t]);
      if (memcmp(from_device(out, sizeof expected), expected, sizeof expected) != 0)
        FAIL("round %ld differs in a block of %u x %u:\n%s", round, shapes[s][0], shapes[s][1],
             function);
    }
  }
}

// Runs k(int *data) on that many threads in each of two blocks, with data all 0.
static const int *results_of(const char *source, uint32_t threads) {
  static const int zeros[1024];
  cudajit_kernel *kernel = kernel_of(load_source(source, NULL, NULL), "k");
  void *data = to_device(zeros, sizeof zeros);
  OK(cudajit_launch(kernel, LINE(2, threads), ARGS(POINTER(data))));
  return from_device(data, sizeof zeros);
}

DEVICE_TEST(threads_that_returned_count_as_arrived) {
  const int *got = results_of(
      "__global__ void k(int *data) { __shared__ int s[256]; int t = threadIdx.x;"
      "  s[t] = t;"
      "  for (int n = 128; n; n /= 2) { if (t >= n) return; __syncthreads(); s[t] += s[t + n]; }"
      "  data[blockIdx.x] = s[0]; }",
      256);
  CHECK(got[0] == 256 * 255 / 2 && got[1] == got[0]);
}

DEVICE_TEST(a_lock_is_taken_in_turns) {
  const int *got = results_of(
      "__global__ void k(int *data) { while (atomicCAS(data, 0, 1)) {} __threadfence();"
      "  *(volatile int *)(data + 1) += threadIdx.x; __threadfence(); atomicExch(data, 0); }",
      70);
  CHECK_EQUAL(got[1], 70 * 69);
}

// The next three kernels break CUDA's rules, but programs in use do so and work on GPUs.
DEVICE_TEST(a_warp_that_takes_a_lock_stays_in_step) {
  const int *got = results_of(
      "__global__ void k(int *data) { __shared__ volatile int s[64]; int t = threadIdx.x;"
      "  for (bool taken = true; taken; taken = __shfl_sync(~0u, taken, 0))"
      "    if (!t) taken = atomicOr(data + 31, 256) & 256;"
      "  __threadfence(); s[t] = t; s[t + 32] = 0;"
      "  for (int by = 16; by; by /= 2) s[t] += s[t + by];"
      "  data[t] = s[t] << 9 | 256; __threadfence();"
      "  if (!t) atomicAnd(data + 31, ~256); }",
      32);
  CHECK_EQUAL(got[0], (32 * 31 / 2) << 9 | 256);
  CHECK_EQUAL(got[31], 31 << 9);
}

DEVICE_TEST(threads_outside_a_mask_take_part) {
  const int *got = results_of(
      "__global__ void k(int *data) { int t = threadIdx.x; while (*(volatile int *)(data + 99)) {}"
      "  __syncwarp(); data[t] = __shfl_up_sync(0xffff, t * t, 16); }",
      32);
  for (int t = 0; t < 32; t++) CHECK_EQUAL(got[t], t % 16 * (t % 16));
}

DEVICE_TEST(a_thread_sees_its_warps_stores_without_a_barrier) {
  const int *got =
      results_of("__global__ void k(int *data) { __shared__ int s[32]; int t = threadIdx.x;"
                 "  s[t] = -1; __syncthreads(); s[t] = t + data[99];"
                 "  if (!t) { int sum = 0; for (int i = 0; i < blockDim.x; i++) sum += s[i];"
                 "            data[blockIdx.x] = sum; } }",
                 32);
  CHECK_EQUAL(got[0], 32 * 31 / 2);
}

DEVICE_TEST(a_warp_waits_for_a_later_one) {
  const int *got = results_of(
      "__global__ void k(int *data) { __shared__ volatile int flag; int t = threadIdx.x;"
      "  if (!t) flag = 0; __syncthreads();"
      "  if (t == 95) flag = 7;"
      "  if (t < 32) { while (!flag) {} data[t] = __shfl_sync(~0u, flag + t, 31 - t); } }",
      96);
  for (int t = 0; t < 32; t++) CHECK_EQUAL(got[t], 38 - t);
}

DEVICE_TEST(a_shuffle_joins_both_sides_of_a_branch) {
  const int *got = results_of(
      "__global__ void k(int *data) { int t = threadIdx.x;"
      "  if (t % 2) data[t] = 100 + __shfl_xor_sync(~0u, 3 * t, 1);"
      "  else for (int i = 0; i <= data[999]; i++) data[t] = __shfl_xor_sync(~0u, t * t, 1); }",
      32);
  for (int t = 0; t < 32; t++) CHECK_EQUAL(got[t], t % 2 ? 100 + (t - 1) * (t - 1) : 3 * (t + 1));
}

DEVICE_TEST(tiles_reduce_scan_and_synchronise) {
  const int *got = results_of(
      "#include <cooperative_groups.h>\n#include <cooperative_groups/reduce.h>\n#include "
      "<cooperative_groups/scan.h>\n"
      "namespace cg = cooperative_groups;"
      "__global__ void k(int *data) { auto block = cg::this_thread_block(); int t = threadIdx.x;"
      "  data[t] = cg::reduce(cg::tiled_partition<8>(block), t, cg::plus<int>());"
      "  data[128 + t] = cg::reduce(cg::tiled_partition<64>(block), t, cg::plus<int>());"
      "  if (t % 3 == 0) data[256 + t] = cg::inclusive_scan(cg::tiled_partition<1>(block), 5);"
      "  data[384 + t] = cg::inclusive_scan(cg::binary_partition(cg::tiled_partition<32>(block), t "
      "% 4 == 0), 1); }",
      128);
  for (int t = 0; t < 128; t++) {
    CHECK_EQUAL(got[t], t / 8 * 64 + 28);
    CHECK_EQUAL(got[128 + t], t / 64 * 4096 + 2016);
    CHECK_EQUAL(got[256 + t], t % 3 ? 0 : 5);
    CHECK_EQUAL(got[384 + t], t % 4 ? t % 32 - t % 32 / 4 : t % 32 / 4 + 1);
  }
}

// Each wait gives up while thread 0 has not arrived, and succeeds once it has.
DEVICE_TEST(waits_on_a_barrier_give_up_in_time) {
  const int *got = results_of(
      "#include <cuda_awbarrier.h>\n"
      "__global__ void k(int *data) { __shared__ nvcuda::experimental::awbarrier barrier;"
      "  int t = threadIdx.x, *own = data + 64 * blockIdx.x + t; decltype(barrier.arrive()) token;"
      "  if (!t) init(&barrier, 64); __syncthreads();"
      "  if (t) token = barrier.arrive(), *own = barrier.try_wait(token, 200) + "
      "barrier.try_wait_parity(false, 200);"
      "  __syncthreads(); if (!t) token = barrier.arrive(); __syncthreads();"
      "  *own += 10 * barrier.try_wait(token, 200) + 100 * barrier.try_wait_parity(false, 0); }",
      64);
  for (int i = 0; i < 128; i++) CHECK_EQUAL(got[i], 110);
}

DEVICE_TEST(division_by_zero_does_not_trap) {
  const int *got = results_of(
      "__global__ void k(int *data) { int t = threadIdx.x, zero = data[999], least = 1 << 31 | "
      "zero;"
      "  data[t] = 12 / (t + zero), data[4 + t] = 13u % (t + zero);"
      "  data[8] = 5LL / zero, data[9] = least / (zero - 1), data[10] = least % (zero - 1); }",
      4);
  static const int expected[] = {-1, 12, 6, 4, -1, 0, 1, 1, -1, INT32_MIN, 0};
  for (size_t i = 0; i < COUNT(expected); i++) CHECK_EQUAL(got[i], expected[i]);
}

DEVICE_TEST(half_and_bfloat16_round_to_nearest) {
  const int *got = results_of(
      "#include <cuda_fp16.h>\n#include <cuda_bf16.h>\n"
      "__global__ void k(int *data) { int t = threadIdx.x;"
      "  data[t] = __half(2048) + __half(t), data[8 + t] = __nv_bfloat16(256) + __nv_bfloat16(t);"
      "  data[16 + t] = __high2float(__hfma2(__float2half2_rn(t), __float2half2_rn(683), "
      "__float2half2_rn(1))); }",
      8);
  static const int steps[] = {0, 0, 2, 4, 4, 4, 6, 8};
  static const int products[] = {1, 684, 1367, 2050, 2732, 3416, 4100, 4784};
  for (int t = 0; t < 8; t++) {
    CHECK_EQUAL(got[t], 2048 + steps[t]);
    CHECK_EQUAL(got[8 + t], 256 + steps[t]);
    CHECK_EQUAL(got[16 + t], products[t]);
  }
}
