// Code at the edges of what the optimiser assumes.
#include "device.h"

#include <math.h>

// Runs the kernel k(int *data, int *same) of one warp on 0, 1, 2, ..., and gives the data back.
static const int *after(const char *source) {
  int data[128];
  for (int i = 0; i < (int)COUNT(data); i++) data[i] = i;
  cudajit_module *module = load_source(source, NULL, NULL);
  void *memory = to_device(data, sizeof data);
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 32), ARGS(POINTER(memory), POINTER(memory))));
  return from_device(memory, sizeof data);
}

DEVICE_TEST(pointers_in_memory_reach_every_space) {
  const int *got = after("__constant__ int c[] = {5, 600}; __device__ int *table[32][4];"
                         "__global__ void k(int *data, int *) {"
                         "  __shared__ int s[32]; int own[2] = {data[1], 7000}, t = threadIdx.x;"
                         "  s[t] = 20 * t;"
                         "  table[t][0] = c + 1, table[t][1] = s + t, table[t][2] = own + data[1],"
                         "  table[t][3] = data + 3; __syncthreads();"
                         "  for (int i = 0; i < data[4]; i++) data[32 + t] += *table[t][i]; }");
  for (int t = 0; t < 32; t++) CHECK_EQUAL(got[32 + t], 32 + t + 600 + 20 * t + 7000 + 3);
}

ANY_DEVICE_TEST(restrict_ends_with_its_function) {
  const int *got = after("void step(const int *__restrict__ from, int *__restrict__ to) {"
                         "  to[threadIdx.x] = from[threadIdx.x ^ 1] + 1; }"
                         "__global__ void k(int *a, int *b) {"
                         "  for (int i = 0, n = a[69]; i < n; i++) {"
                         "    step(a + i % 2 * 32, b + (i + 1) % 2 * 32); __syncthreads(); } }");
  for (int t = 0; t < 32; t++) CHECK_EQUAL(got[32 + t], (t ^ 1) + 69);
}

ANY_DEVICE_TEST(a_copy_of_a_struct_is_its_own) {
  const int *got =
      after("struct T { int v[40]; };"
            "int change(T t, int i) { t.v[i] += 100; return t.v[i] + t.v[0]; }"
            "__global__ void k(int *data, int *) { T t = *(T *)data; int i = threadIdx.x;"
            "  data[64 + i] = change(t, i + 1) + change(t, i + 1) + t.v[i + 1]; }");
  for (int t = 0; t < 32; t++) CHECK_EQUAL(got[64 + t], 3 * (t + 1) + 200);
}

TEST(gpu_assembly_that_works_on_a_warp_stays_outside_branches) {
  const int *got =
      after("__global__ void k(int *data, int *) { unsigned t = threadIdx.x, mask;"
            "  asm(\"activemask.b32 %0;\" : \"=r\"(mask));"
            "  if (data[t] % 2) for (int i = 0; i < data[t]; i++) data[32 + t] += __popc(mask); }");
  for (int t = 0; t < 32; t++) CHECK_EQUAL(got[32 + t], 32 + t + t % 2 * 32 * t);
}

DEVICE_TEST(long_loops_keep_their_trip_counts) {
  const int *got =
      after("template <int N> int sum(const int *p) { int s = 0;"
            "  for (int i = 0; i < N; i++) s += p[i % 32]; return s; }"
            "__global__ void k(int *data, int *) { int a = sum<1000>(data);"
            "  data[64] = a, data[65] = sum<1021>(data), data[66] = sum<4096>(data); }");
  CHECK_EQUAL(got[64], 31 * 496 + 28);
  CHECK_EQUAL(got[65], 31 * 496 + 406);
  CHECK_EQUAL(got[66], 128 * 496);
}

DEVICE_TEST(recursion_survives_inlining) {
  const int *got =
      after("int odd(int); int even(int n) { return n ? odd(n - 1) : 1; }"
            "int odd(int n) { return n ? even(n - 1) : 0; }"
            "int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }"
            "__global__ void k(int *data, int *) { int n = data[threadIdx.x] % 10;"
            "  data[threadIdx.x] = 100 * even(n) + fibonacci(n); }");
  static const int fibonacci[] = {0, 1, 1, 2, 3, 5, 8, 13, 21, 34};
  for (int t = 0; t < 32; t++) CHECK_EQUAL(got[t], 100 * (1 - t % 2) + fibonacci[t % 10]);
}

ANY_DEVICE_TEST(large_copies_and_fills_move_every_byte) {
  cudajit_module *module = load_source(
      "template <class T> __global__ void k(T *data, size_t size, int byte) {"
      "  T *to = (T *)__builtin_assume_aligned(data, alignof(T)), *from = to + 8192 / sizeof(T);"
      "  __builtin_memcpy(to, from, 131); __builtin_memcpy((char *)to + 256, from, 2501);"
      "  __builtin_memcpy((char *)to + 3072, from, size); __builtin_memset((char *)to + 4096, "
      "byte, 203);"
      "  __builtin_memset((char *)to + 4608, byte, size); }",
      NULL, LIST("k<short>", "k<int>", "k<double>", "k<int4>"));
  static char expected[12288];
  static const size_t sizes[] = {0, 1, 16, 999};
  for (const char *const *name = LIST("k<short>", "k<int>", "k<double>", "k<int4>"); *name; name++)
    for (size_t i = 0; i < COUNT(sizes); i++) {
      for (size_t at = 0; at < sizeof expected; at++) expected[at] = (char)random_bits();
      void *memory = to_device(expected, sizeof expected);
      OK(cudajit_launch(kernel_of(module, *name), LINE(1, 1),
                        ARGS(POINTER(memory), cudajit_arg_u64(sizes[i]), cudajit_arg_i32(0x1a5))));
      memcpy(expected, expected + 8192, 131);
      memcpy(expected + 256, expected + 8192, 2501);
      memcpy(expected + 3072, expected + 8192, sizes[i]);
      memset(expected + 4096, 0xa5, 203);
      memset(expected + 4608, 0xa5, sizes[i]);
      CHECK(memcmp(from_device(memory, sizeof expected), expected, sizeof expected) == 0);
    }
}

// The two ranges overlap, so every word must be read before any is written.
DEVICE_TEST(optimizer_copies_a_struct_through_a_temporary_by_words) {
  const char *source = "struct Row { int at[40]; };\n"
                       "__global__ void k(int *p, int by) {\n"
                       "  Row kept = *(Row *)(p + 4);\n"
                       "  *(Row *)(p + 4 + by) = kept;\n"
                       "}";
  CHECK(!strstr(ptx_of(source, NULL), ".global.b8"));
  cudajit_kernel *kernel = kernel_of(load_source(source, NULL, NULL), "k");
  int words[48];
  for (int i = 0; i < 48; i++) words[i] = i;
  for (int by = -3; by <= 3; by += 6) {
    void *data = to_device(words, sizeof words);
    OK(cudajit_launch(kernel, LINE(1, 1), ARGS(POINTER(data), cudajit_arg_i32(by))));
    const int *got = from_device(data, sizeof words);
    for (int i = 4; i < 44; i++) CHECK_EQUAL(got[i + by], i);
  }
}

DEVICE_TEST(optimizer_places_scoped_atomics) {
  const char *source =
      "__global__ void k(int *p, int far) {\n"
      "  __shared__ int bins[2];\n"
      "  bins[threadIdx.x % 2] = 0;\n"
      "  __syncthreads();\n"
      "  atomicAdd_block(bins + threadIdx.x % 2, 1);\n"
      "  atomicAdd_block(far ? p + 2 : bins, 2);\n"
      "  __syncthreads();\n"
      "  if (threadIdx.x < 2) atomicCAS_system(p + threadIdx.x, 0, bins[threadIdx.x]);\n"
      "}";
  const char *ptx = ptx_of(source, NULL);
  CHECK_CONTAINS(ptx, "atom.cta.shared.add.u32");
  CHECK_CONTAINS(ptx, "atom.cta.add.u32");
  CHECK_CONTAINS(ptx, "atom.sys.global.cas.b32");
  cudajit_kernel *kernel = kernel_of(load_source(source, NULL, NULL), "k");
  for (int far = 0; far < 2; far++) {
    void *data = to_device((int[3]){0}, sizeof(int[3]));
    OK(cudajit_launch(kernel, LINE(1, 64), ARGS(POINTER(data), cudajit_arg_i32(far))));
    const int expected[] = {far ? 32 : 160, 32, far ? 128 : 0};
    CHECK(memcmp(from_device(data, sizeof expected), expected, sizeof expected) == 0);
  }
}

DEVICE_TEST(optimizer_keeps_chosen_variables_in_registers) {
  const char *source =
      "__global__ void k(int *out, volatile int *seen) {"
      "  int x = threadIdx.x * 3, y = threadIdx.x + 100, *first, *second;"
      "  if (threadIdx.x & 1) first = &x, second = &y, *seen = 1; else first = &y, second = &x;"
      "  x += 1000; __syncthreads(); out[threadIdx.x] = *first * 2 - *second; }";
  CHECK(!strstr(cudajit_program_ptx(compile(source, NULL), NULL), ".local"));
  cudajit_kernel *kernel = kernel_of(load_source(source, NULL, NULL), "k");
  void *out = poisoned(4 * sizeof(int)), *seen = poisoned(sizeof(int));
  OK(cudajit_launch(kernel, LINE(1, 4), ARGS(POINTER(out), POINTER(seen))));
  const int *got = from_device(out, 4 * sizeof(int));
  for (int t = 0; t < 4; t++) {
    int x = t * 3 + 1000, y = t + 100;
    CHECK_EQUAL(got[t], t & 1 ? x * 2 - y : y * 2 - x);
  }
}

DEVICE_TEST(optimizer_indexes_small_vectors_rightly) {
  cudajit_module *module = load_source(
      "struct Pair { short tag; int v[2]; };"
      "__global__ void k(int *out) { int i = threadIdx.x % 3, j = threadIdx.x / 3;"
      "  int v[3] = {10, 20, 30}, order[3] = {2, 0, 1}; v[j] += 100; order[j] = i;"
      "  Pair pair = {1, {2000, 3000}}; pair.v[j & 1] += 4000; int *last = v + 2;"
      "  out[threadIdx.x] = v[order[order[i]]] + pair.v[i & 1] + last[-i] * 10000 + pair.tag; }",
      NULL, NULL);
  void *out = poisoned(9 * sizeof(int));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 9), ARGS(POINTER(out))));
  const int *got = from_device(out, 9 * sizeof(int));
  for (int t = 0; t < 9; t++) {
    int i = t % 3, j = t / 3, v[3] = {10, 20, 30}, order[3] = {2, 0, 1}, pair[2] = {2000, 3000};
    v[j] += 100, order[j] = i, pair[j & 1] += 4000;
    CHECK_EQUAL(got[t], v[order[order[i]]] + pair[i & 1] + v[2 - i] * 10000 + 1);
  }
}

DEVICE_TEST(optimizer_keeps_the_halves_of_a_converted_pair_apart) {
  cudajit_module *module = load_source(
      "#include <cuda_bf16.h>\n__global__ void k(unsigned *out, float a, float b) {"
      "  __half2 h = __floats2half2_rn(a, b); __nv_bfloat162 w = __floats2bfloat162_rn(a, b);"
      "  out[0] = *(unsigned *)&h ^ 1; out[1] = *(unsigned *)&w ^ 1; }",
      NULL, NULL);
  void *out = poisoned(2 * sizeof(unsigned));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1),
                    ARGS(POINTER(out), cudajit_arg_f32(1), cudajit_arg_f32(-2))));
  const unsigned *got = from_device(out, 2 * sizeof(unsigned));
  CHECK_EQUAL(got[0], 0xc0003c01);
  CHECK_EQUAL(got[1], 0xc0003f81);
}

DEVICE_TEST(optimizer_keeps_long_chains_right) {
  const char *source = "unsigned f0(unsigned x) { return x; }";
  const char *branches = "";
  for (int i = 1; i <= 120; i++) {
    source =
        format("%s unsigned f%d(unsigned x) { if (x == %d) return 1; return f%d(x + 2) * 3 + %d; }",
               source, i, i, i - 1, i);
    branches = format("%s if (t < %d) x = %d; else", branches, i, i * 3);
  }
  cudajit_module *module = load_source(format("%s __global__ void k(unsigned *out) { unsigned t = "
                                              "threadIdx.x, x; %s x = 0; out[t] = f120(t) + x; }",
                                              source, branches),
                                       NULL, NULL);
  void *out = poisoned(128 * sizeof(unsigned));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 128), ARGS(POINTER(out))));
  const unsigned *got = from_device(out, 128 * sizeof(unsigned));
  for (unsigned t = 0; t < 128; t++) {
    unsigned level = 120, x = t;
    while (level && x != level) level--, x += 2;
    unsigned expected = level ? 1 : x;
    while (level < 120) expected = expected * 3 + ++level;
    CHECK_EQUAL(got[t], expected + (t < 120 ? 3 * t + 3 : 0));
  }
}

DEVICE_TEST(optimizer_keeps_narrow_divisions_right) {
  cudajit_module *module =
      load_source("__global__ void k(int *out, int far) { int d = (int)threadIdx.x - 150;"
                  "  out[threadIdx.x] = d / 2 + d % 7 * 1000 + (short)(d * far) / 3 * 10000 + "
                  "(signed char)d / 5; }",
                  NULL, NULL);
  void *out = poisoned(300 * sizeof(int));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 300),
                    ARGS(POINTER(out), cudajit_arg_i32(1001))));
  const int *got = from_device(out, 300 * sizeof(int));
  for (int d = -150; d < 150; d++)
    CHECK_EQUAL(got[d + 150],
                d / 2 + d % 7 * 1000 + (short)(d * 1001) / 3 * 10000 + (signed char)d / 5);
}

DEVICE_TEST(optimizer_keeps_both_versions_of_a_loop_right) {
  cudajit_module *module = load_source(
      "__global__ void k(int *out, const int *in, const int *optional, int n) { int sum = 0, i;"
      "  for (i = 0; i < n; i++) { for (int j = 0; j <= i; j++) { sum += in[j];"
      "    if (optional) sum ^= optional[i]; } if (sum > 40 * threadIdx.x) break; }"
      "  out[threadIdx.x] = sum * 100 + i; }",
      NULL, NULL);
  const int in[] = {3, 1, 4, 1, 5, 9, 2, 6};
  void *values = to_device(in, sizeof in);
  for (int given = 0; given < 2; given++) {
    void *out = poisoned(6 * sizeof(int));
    OK(cudajit_launch(
        kernel_of(module, "k"), LINE(1, 6),
        ARGS(POINTER(out), POINTER(values), POINTER(given ? values : NULL), cudajit_arg_i32(8))));
    const int *got = from_device(out, 6 * sizeof(int));
    for (int t = 0; t < 6; t++) {
      int sum = 0, i = 0;
      for (; i < 8; i++) {
        for (int j = 0; j <= i; j++) sum = (sum + in[j]) ^ (given ? in[i] : 0);
        if (sum > 40 * t) break;
      }
      CHECK_EQUAL(got[t], sum * 100 + i);
    }
  }
}

// The assembler has been seen to get such a test of a minimum wrong for single 16-bit integers.
DEVICE_TEST(optimizer_keeps_pairs_of_integers_right) {
  cudajit_module *module = load_source(
      "__global__ void k(unsigned *out) { unsigned t = threadIdx.x, a = t * 0x03ff0401u; bool "
      "high, low;"
      "  unsigned least = __vibmin_s16x2(0x1ff82008u, a, &high, &low);"
      "  out[3 * t] = __vadd2(least, __vmaxu2(a, 0x80007fffu)); out[3 * t + 1] = 2 * high + low;"
      "  out[3 * t + 2] = __vmaxs2(a, 0x1ff82008u) == 0x1ff82008u; }",
      NULL, NULL);
  void *out = poisoned(192 * sizeof(unsigned));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 64), ARGS(POINTER(out))));
  const unsigned *got = from_device(out, 192 * sizeof(unsigned));
  for (unsigned t = 0; t < 64; t++, got += 3) {
    unsigned sum = 0, firsts = 0, none_larger = 1;
    for (int half = 0; half < 2; half++) {
      uint16_t a = (uint16_t)(t * 0x03ff0401U >> 16 * half), floor = half ? 0x8000 : 0x7fff;
      int limit = half ? 0x1ff8 : 0x2008;
      bool first = limit <= (int16_t)a;
      sum |= (unsigned)(uint16_t)((first ? limit : a) + (a > floor ? a : floor)) << 16 * half;
      firsts |= (unsigned)first << half;
      none_larger &= (int16_t)a <= limit;
    }
    CHECK_EQUAL(got[0], sum);
    CHECK_EQUAL(got[1], firsts);
    CHECK_EQUAL(got[2], none_larger);
  }
}

DEVICE_TEST(optimizer_keeps_loops_over_bits_right) {
  cudajit_module *module = load_source(
      "__global__ void k(int *out) { unsigned long long x = threadIdx.x * 0x0100000000010001ull;"
      "  unsigned y = threadIdx.x; int n = 0, m = 1;"
      "  for (; x; n++) x &= x - 1;"
      "  do m *= 3; while (y &= y - 1);"
      "  out[threadIdx.x] = m * 100 + n; }",
      NULL, NULL);
  void *out = poisoned(256 * sizeof(int));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 256), ARGS(POINTER(out))));
  const int *got = from_device(out, 256 * sizeof(int));
  for (unsigned t = 0; t < 256; t++) {
    int ones = __builtin_popcount(t), power = 3;
    for (int i = 1; i < ones; i++) power *= 3;
    CHECK_EQUAL(got[t], power * 100 + 3 * ones);
  }
}

// Returns a kernel that applies a formula of 200 cases to each of 16 elements.
static const char *with_large_formula(const char *argument) {
  const char *cases = "";
  for (int i = 0; i < 200; i++)
    cases = format("%s case %d: return (x ^ %d) * x + (x >> %d);", cases, i, 7 * i + 1, i % 5);
  return format("__device__ int f(int x) { switch (x %% 211) { %s } return -x; }"
                "__global__ void k(int *data, int *same) { int a[16], t = threadIdx.x;\n"
                "#pragma unroll\n for (int i = 0; i < 16; i++) a[i] = f(%s);"
                "  int sum = 0; for (int each : a) sum = sum / 2 + each; data[t] = sum; }",
                cases, argument);
}

DEVICE_TEST(optimizer_calls_a_large_formula_instead_of_copying_it) {
  CHECK_EQUAL(count_in(ptx_of(with_large_formula("i"), NULL), "call"), 0);
  const char *source = with_large_formula("t + 13 * i");
  CHECK_EQUAL(count_in(ptx_of(source, NULL), "call.uni"), 16);
  const int *got = after(source);
  for (int t = 0; t < 32; t++) {
    int sum = 0;
    for (int i = 0; i < 16; i++) {
      int x = t + 13 * i, chosen = x % 211;
      sum = sum / 2 + (chosen < 200 ? (x ^ (7 * chosen + 1)) * x + (x >> chosen % 5) : -x);
    }
    CHECK_EQUAL(got[t], sum);
  }
}

// Each number is given as a half and as a bfloat16. Only their order matters for the fourth, which
// is the smallest denormal of each type.
static const struct {
  float value;
  uint16_t bits[2];
} edges[] = {{0, {0, 0}},
             {-0.0F, {0x8000, 0x8000}},
             {-2, {0xc000, 0xc000}},
             {1e-9F, {1, 1}},
             {1, {0x3c00, 0x3f80}},
             {INFINITY, {0x7c00, 0x7f80}},
             {-INFINITY, {0xfc00, 0xff80}},
             {NAN, {0x7fff, 0x7fff}}};

DEVICE_TEST(optimizer_compares_both_halves_of_a_pair) {
  enum { EDGES = COUNT(edges), PAIRS = EDGES * EDGES, TESTS = 12 };
  static const char *const names[TESTS] = {"eq",  "ne",  "lt",  "le",  "gt",  "ge",
                                           "equ", "neu", "ltu", "leu", "gtu", "geu"};
  const char *calls = "";
  for (int i = 0; i < TESTS; i++)
    calls = format("%s *out++ = __h%s2_mask(a, b); *(T *)out++ = __h%s2(a, b);", calls, names[i],
                   names[i]);
  for (int type = 0; type < 2; type++) {
    // The high halves are the low halves with the operands swapped.
    unsigned in[2 * PAIRS];
    for (size_t i = 0; i < PAIRS; i++) {
      unsigned a = edges[i / EDGES].bits[type], b = edges[i % EDGES].bits[type];
      in[2 * i] = a | b << 16, in[2 * i + 1] = b | a << 16;
    }
    cudajit_module *module = load_source(
        format(
            "#include <cuda_bf16.h>\nusing T = %s; __global__ void k(unsigned *out, T *in) {"
            "T a = in[2 * threadIdx.x], b = in[2 * threadIdx.x + 1]; out += 24 * threadIdx.x; %s }",
            type ? "nv_bfloat162" : "half2", calls),
        LIST("--ftz=true"), NULL);
    const size_t size = sizeof(uint16_t[PAIRS][TESTS][4]);
    void *out = poisoned(size);
    OK(cudajit_launch(kernel_of(module, "k"), LINE(1, PAIRS),
                      ARGS(POINTER(out), POINTER(to_device(in, sizeof in)))));
    const uint16_t (*got)[TESTS][4] = from_device(out, size);
    for (int i = 0; i < PAIRS; i++)
      for (int high = 0; high < 2; high++) {
        float a = edges[high ? i % EDGES : i / EDGES].value,
              b = edges[high ? i / EDGES : i % EDGES].value;
        const bool ordered[] = {a == b, islessgreater(a, b), a<b, a <= b, a> b, a >= b};
        for (int test = 0; test < TESTS; test++) {
          bool holds = ordered[test % 6] || (test >= 6 && isunordered(a, b));
          CHECK_EQUAL(got[i][test][high], holds ? 0xffff : 0);
          CHECK_EQUAL(got[i][test][2 + high], holds ? edges[4].bits[type] : 0);
        }
      }
  }
}
