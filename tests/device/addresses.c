// Addresses that the optimiser computes from their neighbours, or moves along with a loop. The
// host's compiler runs the same text to give the expected values.
#include "device.h"

#include <limits.h>

enum { THREADS = 32, VALUES = 1 << 14, MIDDLE = VALUES / 2 };

typedef unsigned reference(const unsigned *p, int t, int a, int b);

#define FORMULA(name, ...)                                                                         \
  static unsigned name(const unsigned *p, int t, int a, int b) {                                   \
    unsigned sum = 0;                                                                              \
    __VA_ARGS__;                                                                                   \
    return sum;                                                                                    \
  }                                                                                                \
  static const char name##_text[] = #__VA_ARGS__

FORMULA(stencil, int x = t + a, y = b; if (x >= 4 && x < 60 && y >= 4 && y < 60)
                                           sum = p[x + 64 * y] + 3 * p[x + 1 + 64 * y] +
                                                 5 * p[x - 1 + 64 * y] + 7 * p[x + 64 * (y + 1)] +
                                                 11 * p[x + 64 * (y - 1)] +
                                                 13 * p[x - 2 + 64 * (y + 2)]);
// For the threads that skip it, the first index would overflow.
FORMULA(guarded, int x = a + t; if (t < 3) sum += p[x + 28 - b]; if (t % 2) sum += 3 * p[x - b];
        if (t % 3) sum += 5 * p[x - 7 - b]; if (t % 5) sum += 7 * p[x - 9 - b]);
// These indices wrap around, so neighbours in the source are far apart in memory.
FORMULA(wrapping, unsigned x = (unsigned)(t + a) + (unsigned)b;
        sum = p[x + 50] + 3 * p[x + 51] + 5 * p[(unsigned char)(x + 1)] +
              7 * p[(unsigned char)(x + 2)] + 11 * p[(x & 255) | 1] + 13 * p[(x & 255) | 2]);
FORMULA(column, for (int i = 0; i < t; i++) sum = sum * 31 + p[i * a + b]);
FORMULA(sparse_row, for (int i = a; i < a + t; i++) sum = sum * 31 + p[i < 0 ? i + b : i]);
FORMULA(falling_pairs, for (int i = 3 * t; i > 0; i -= 3)
                           sum = sum * 31 + p[i + a] - p[i + a - 1] + 3 * p[b - 2 * i]);
FORMULA(nest, for (int y = 0; y < t % 5; y++) for (int x = y; x < t; x++)
                  sum = sum * 31 + p[(y + t / 7) * a + x] + 3 * p[x * b + y]);
// The first trips would divide by zero, or overflow, if they computed the address.
FORMULA(late_division, for (int i = 0; i < t; i++) if (b && i > 2)
                           sum = sum * 31 + p[(unsigned)a / (unsigned)b + (unsigned long long)i]);
FORMULA(late_start, for (int i = 0; i < t; i++) if (i > 9) sum = sum * 31 + p[a + i * 3 - b]);
// This index goes round to 0 in the middle of the loop.
FORMULA(ring, for (unsigned char i = (unsigned char)a; i != (unsigned char)(a + t); i++)
                  sum = sum * 31 + p[i + b]);

static const char *source_of(const char *text) {
  return format("__global__ void k(unsigned *__restrict__ out, const unsigned *p, int a, int b) {"
                "  int t = threadIdx.x; unsigned sum = 0; %s; out[t] = sum; }",
                text);
}

static void check_formula(reference *expected, const char *text, int a, int b) {
  cudajit_kernel *kernel = kernel_of(load_source(source_of(text), NULL, NULL), "k");
  unsigned *values = allocate(VALUES, sizeof *values);
  for (unsigned i = 0; i < VALUES; i++) values[i] = i * 2654435761U + 1;
  unsigned *given = to_device(values, VALUES * sizeof *values);
  void *out = poisoned(THREADS * sizeof(unsigned));
  OK(cudajit_launch(
      kernel, LINE(1, THREADS),
      ARGS(POINTER(out), POINTER(given + MIDDLE), cudajit_arg_i32(a), cudajit_arg_i32(b))));
  const unsigned *got = from_device(out, THREADS * sizeof(unsigned));
  for (int t = 0; t < THREADS; t++) CHECK_EQUAL(got[t], expected(values + MIDDLE, t, a, b));
}

#define CHECK_FORMULA(name, a, b) check_formula(name, name##_text, a, b)

DEVICE_TEST(neighbouring_addresses_stay_right) {
  CHECK_FORMULA(stencil, 0, 9);
  CHECK_FORMULA(stencil, 40, 4);
  CHECK_FORMULA(guarded, 5, 40);
  CHECK_FORMULA(guarded, INT_MAX - 31, INT_MAX - 100);
  CHECK_FORMULA(wrapping, -20, -5);
}

DEVICE_TEST(addresses_that_move_with_a_loop_stay_right) {
  CHECK_FORMULA(column, 100, 7);
  CHECK_FORMULA(column, -200, -9);
  CHECK_FORMULA(sparse_row, -11, 500);
  CHECK_FORMULA(falling_pairs, -40, 77);
  CHECK_FORMULA(nest, 300, -90);
  CHECK_FORMULA(late_division, 1000, 7);
  CHECK_FORMULA(late_division, 1000, 0);
  CHECK_FORMULA(late_start, INT_MIN + 5, INT_MIN + 30);
  CHECK_FORMULA(ring, 240, -3);
}

static const char chosen_vector[] = "__global__ void k(uint4 *out, unsigned *p, int n) {"
                                    "  int t = threadIdx.x; uint4 other = make_uint4(t, n, 5, 6);"
                                    "  uint4 v = t < n ? *(uint4 *)(p + 4 * t) : other;"
                                    "  out[t] = make_uint4(v.w, v.z + 1, v.y, v.x); }";

// The threads that take the other vector must not read past the end of the array.
DEVICE_TEST(a_vector_is_read_only_by_the_threads_that_choose_it) {
  enum { READERS = 3 };
  unsigned values[4 * READERS];
  for (unsigned i = 0; i < COUNT(values); i++) values[i] = 100 + i;
  cudajit_kernel *kernel = kernel_of(load_source(chosen_vector, NULL, NULL), "k");
  void *out = poisoned(sizeof(unsigned[THREADS][4]));
  OK(cudajit_launch(
      kernel, LINE(1, THREADS),
      ARGS(POINTER(out), POINTER(to_device(values, sizeof values)), cudajit_arg_i32(READERS))));
  const unsigned *got = from_device(out, sizeof(unsigned[THREADS][4]));
  for (unsigned t = 0; t < THREADS; t++) {
    const unsigned other[] = {t, READERS, 5, 6};
    const unsigned *chosen = t < READERS ? &values[(size_t)4 * t] : other;
    for (unsigned i = 0; i < 4; i++) CHECK_EQUAL(got[4 * t + i], chosen[3 - i] + (i == 1));
  }
}

TEST(optimizer_loads_a_chosen_vector_with_one_instruction) {
  const char *ptx = ptx_of(chosen_vector, NULL);
  CHECK_EQUAL(count_in(ptx, "ld.global"), 1);
  CHECK(!strstr(ptx, ".local"));
}

// The table has the same contents as the compiler's own list of the variables to keep.
DEVICE_TEST(a_table_may_hold_the_address_of_every_variable) {
  const char *source = "__device__ int a = 5, b = 7;"
                       "__global__ void k(int *out) { int *both[] = {&a, &b};"
                       "  out[threadIdx.x] = *both[threadIdx.x]; }";
  cudajit_kernel *kernel = kernel_of(load_source(source, NULL, NULL), "k");
  void *out = poisoned(2 * sizeof(int));
  OK(cudajit_launch(kernel, LINE(1, 2), ARGS(POINTER(out))));
  const int *got = from_device(out, 2 * sizeof(int));
  CHECK_EQUAL(got[0], 5);
  CHECK_EQUAL(got[1], 7);
}

// The optimiser makes a copy of the outer loop that never runs, and leaves its pointers undefined.
DEVICE_TEST(pointers_may_swap_places_in_a_nest_of_loops) {
  const char *source =
      "__constant__ const int c[3] = {2, 30, 50};"
      "__device__ int swapped(int times) { const int *p = c + 1, *q = c;"
      "  for (int i = times; i > 0; i--) { const int *was = p; p = q; q = was; }"
      "  return *p; }"
      "__global__ void k(int *out, const int *in, int n, int swaps) { unsigned t = threadIdx.x;"
      "  for (int r = 0; r < n; r++) { const int *p = c, *q = c + 1;"
      "    for (int i = swaps; i > 0; i--) {"
      "      out[t + 1] += *p; const int *was = p; p = q; q = was; }"
      "    out[t + 2] += *p;"
      "    for (int j = 0; j < 3; j++) out[t] += swapped(in[t]); }"
      "  for (int i = 0; i < 2; i++) out[3 + i] = i; }";
  cudajit_kernel *kernel = kernel_of(load_source(source, NULL, NULL), "k");
  const int expected[] = {2 * 3 * 2, 2 * (2 + 30 + 2), 2 * 30, 0, 1};
  const int zeros[COUNT(expected)] = {0};
  const int times = 5;
  void *out = to_device(zeros, sizeof zeros);
  OK(cudajit_launch(kernel, LINE(1, 1),
                    ARGS(POINTER(out), POINTER(to_device(&times, sizeof times)), cudajit_arg_i32(2),
                         cudajit_arg_i32(3))));
  const int *got = from_device(out, sizeof zeros);
  for (size_t i = 0; i < COUNT(expected); i++) CHECK_EQUAL(got[i], expected[i]);
}

TEST(optimizer_reaches_a_stencil_from_one_address) {
  const char *ptx = ptx_of(source_of(stencil_text), NULL);
  CHECK_EQUAL(count_in(ptx, "ld.global"), 6);
  CHECK_EQUAL(count_in(ptx, "add.s64"), 2); // the other one is for the result
}

TEST(optimizer_walks_down_a_column_with_a_pointer) {
  const char *ptx = ptx_of(source_of(column_text), NULL);
  const char *loop = strstr(ptx, "ld.global");
  CHECK_EQUAL(count_in(ptx, "ld.global"), 5);
  CHECK(!strstr(format("%.*s", (int)(strstr(loop, "bra") - loop), loop), ".wide"));
}

TEST(optimizer_unrolls_a_loop_that_the_assembler_would_not) {
  CHECK_EQUAL(count_in(ptx_of(source_of(sparse_row_text), NULL), "ld.global"), 5);
}

TEST(optimizer_reads_a_small_struct_whole_before_it_writes) {
  const char *ptx = ptx_of("__global__ void k(int3 *__restrict__ to, const int3 *from) {"
                           "  to[threadIdx.x] = from[threadIdx.x]; }",
                           NULL);
  CHECK_EQUAL(count_in(ptx, "ld.global.nc"), 3);
  CHECK(!strstr(strstr(ptx, "st.global"), "ld.global"));
}

TEST(optimizer_keeps_the_alignment_of_a_copy_shorter_than_it) {
  const char *ptx = ptx_of("struct alignas(16) S { float3 place; float mass; };"
                           "__global__ void k(S *to, S *from) { to->place = from->place; }",
                           NULL);
  CHECK_EQUAL(count_in(ptx, "ld.global"), 2);
}

TEST(optimizer_merges_the_stores_to_a_local_array) {
  const char *ptx = ptx_of("__global__ void k(double *p, int i) { double a[64], b[64];\n"
                           "#pragma unroll\n for (int j = 0; j < 64; j++) a[j] = j, b[j] = -j;"
                           "  a[i] = *p; b[i] = p[1]; *p = a[i / 2] + b[i / 3]; }",
                           NULL);
  CHECK_EQUAL(count_in(ptx, "st.local.v2"), 64);
}
