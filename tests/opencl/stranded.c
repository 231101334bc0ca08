// Barriers and shuffles that only some threads reach. OpenCL forbids them, so the translator must
// let all threads take part, or have the device refuse the program.
#include "device.h"

enum { THREADS = 128, N = 100 };
static int in[N], expected[THREADS];

static void check_kernel(cudajit_module *module, const char *name) {
  int *out = poisoned(sizeof expected);
  OK(cudajit_launch(kernel_of(module, name), LINE(2, 64),
                    ARGS(POINTER(out), POINTER(to_device(in, sizeof in)), cudajit_arg_i32(N))));
  out = from_device(out, sizeof expected);
  for (int i = 0; i < THREADS; i++)
    if (out[i] != expected[i])
      FAIL("%s: thread %d has %d, expected %d", name, i, out[i], expected[i]);
  memset(expected, 0xff, sizeof expected);
}

static void expect_rounds(int first) {
  int sums[64];
  int left = N - first < 64 ? N - first : 64;
  memcpy(sums, in + first, (size_t)left * sizeof *sums);
  for (int t = left; t < 64; t++) expected[first + t] = -2;
  for (int round = 0; round < N / 25; round++) {
    for (int t = left - 1; t >= 0; t--) sums[t] += sums[t / 2];
    for (; left > 32 >> round; left--) expected[first + left - 1] = sums[left - 1];
  }
  while (left--) expected[first + left] = -sums[left];
}

ANY_DEVICE_TEST(threads_may_skip_barriers_and_shuffles) {
  cudajit_module *module = load("stranded.cu", NULL, NULL);
  for (int i = 0; i < N; i++) in[i] = i * 37 % 91;
  memset(expected, 0xff, sizeof expected);

  for (int i = 0; i < N; i++) expected[i] = in[i ^ 1] + 1000 / (N - i);
  check_kernel(module, "swap_pairs");

  expect_rounds(0);
  expect_rounds(64);
  check_kernel(module, "leave_in_rounds");

  expected[0] = expected[64] = 0;
  for (int i = 0; i < N; i++) expected[i & 64] += in[i];
  check_kernel(module, "two_levels");

  for (int i = 0; i < N / 32 * 32; i++) {
    int sum = 0;
    int most = 0;
    for (int k = i & ~31; k <= (i | 31); k++) sum += in[k], most = in[k] > most ? in[k] : most;
    expected[i] = sum * 100 + most;
  }
  check_kernel(module, "first_warps");

  for (int i = 0; i < THREADS; i++) {
    expected[i] = in[((i & ~7) + 3) % N] + 100000 * (i % 64 / 8);
    for (int k = 0; k < 8; k++) expected[i] += ((i & ~7) + k) % 3 ? 0 : 100 << k;
  }
  check_kernel(module, "small_tiles");
}

TEST(translation_lets_a_device_refuse_what_needs_cudas_threads) {
  static const struct {
    const char *code, *warning, *refusal;
  } cases[] = {
      {"for (int i = 0; i < n; i++) if (p[blockIdx.x]) x = get(x);", "", ""},
      {"for (int i = t; i < n; i += 64) { x = get(x); __syncthreads(); }", "", ""},
      {"if (t < n) x = 1; x = get(x);", "", ""},
      {"if (t < 32) x = get(x);", "", ""},
      {"if (t >= n) return; x = get(x);", "", ""},
      {"if (t >= n) return; __syncthreads();", "", ""},
      // The extra threads would vote, load, store, or count differently.
      {"if (t < 32) x = __ballot_sync(~0u, 1);", "sub-groups", "sub-groups"},
      {"if (t < 16) x = __shfl_sync(0xffff, x, 1);", "sub-groups", "sub-groups"},
      {"if (t < 32) x = get_at(p);", "sub-groups", "sub-groups"},
      {"if (t < 32) for (int i = 0; i < p[t]; i++) x = get(x);", "sub-groups", "sub-groups"},
      {"if (t < 32) for (int i = 0; i < n; i++) x = get(x), n--;", "sub-groups", "sub-groups"},
      {"while (p[t]--) if (t < 32) x = get(x);", "sub-groups", "sub-groups"},
      {"if (t) n = 1; x = n ? get(x) : 0;", "sub-groups", "sub-groups"},
      {"for (;;) { x = get(x); if (x) break; }", "sub-groups", "sub-groups"},
      {"int *q = &n; *q = t; while (n--) x = get(x);", "sub-groups", "sub-groups"},
      {"auto f = [&] { n = 1; }; if (t) f(); while (n--) x = get(x);", "sub-groups", "sub-groups"},
      {"if (t >= n) return; n = *p; for (int i = 0; i < n; i++) __syncthreads();",
       "returned before this barrier", "have returned"},
      {"if (t >= n) return; while (*p) __syncthreads();", "returned before this barrier",
       "have returned"},
      {"s[t] += s[t + 1];", "__syncwarp", "in step"},
      {"if (t) s[t] += s[t - 1];", "__syncwarp", "in step"},
      {"if (t < 16) for (int by = 16; by; by /= 2) s[t] += s[t + by];", "__syncwarp", "in step"},
      {"if (!t) s[0] = 1; x = s[0];", "__syncwarp", "in step"},
      {"for (int by = 16; by; by /= 2) { if (t < by) s[t] += s[t + by]; __syncthreads(); }",
       "__syncwarp", ""},
      {"__shared__ int a[64]; int *row = &a[t], *column = &a[t ^ 1]; row[0] = 2; x = column[0];",
       "", "in step"},
      {"__shared__ int a[640]; int *own = &a[10 * t]; own[n] = 1; x = own[p[t]];", "", ""},
      {"__shared__ int a[64]; __syncthreads(); a[t] = n;"
       "if (!t) for (int i = 1; i < n; i++) x += a[i];",
       "", "in step"},
      {"__shared__ int a[64]; a[t] = n; __syncthreads();"
       "if (!t) for (int i = 1; i < n; i++) a[i] += x, x += a[i];",
       "", ""},
      {"s[t] = 2; s[t + 32] = 1; x = s[t + 32];", "__syncwarp", ""}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    cudajit_program *program = compile(
        format("int get(int x) { return __shfl_xor_sync(~0u, x, 1); }\n"
               "int get_at(int *p) { return get(*p); }\n"
               "__shared__ volatile int s[64];\n"
               "__global__ void k(int *p, int n) { int t = threadIdx.x, x = 0; %s p[t] = x; }",
               cases[i].code),
        LIST("-arch=opencl"));
    const char *log = cudajit_program_log(program);
    if (*cases[i].warning ? !strstr(log, cases[i].warning) : *log)
      FAIL("%s gave '%s'", cases[i].code, log);
    const char *refusal = strstr(cudajit_program_opencl(program, NULL), "#error");
    if (*cases[i].refusal ? !refusal || !strstr(refusal, cases[i].refusal) : refusal != NULL)
      FAIL("%s gave '%.100s'", cases[i].code, refusal ? refusal : "no refusal");
  }
}
