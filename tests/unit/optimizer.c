// What makes a kernel fast, as far as its PTX shows it. device/optimizer.c checks that these
// optimisations are safe.
#include "test.h"

static bool has(const char *source, const char *part) { return strstr(ptx_of(source, NULL), part); }

TEST(optimizer_needs_no_test_for_a_shift) {
  const char *const shifts[] = {"x << n", "(1u << n) - 1", "(int)x >> n",       "x >> (32 - n)",
                                "w << n", "w >> m",        "(long long)w >> m", "x & ~(1u << n)"};
  for (size_t i = 0; i < COUNT(shifts); i++) {
    const char *ptx = ptx_of(format("__global__ void k(size_t *o, unsigned x, unsigned n, size_t w,"
                                    "size_t m) { *o = %s; }",
                                    shifts[i]),
                             NULL);
    if (strstr(ptx, "setp") || strstr(ptx, "min.")) FAIL("%s has a test:\n%s", shifts[i], ptx);
  }
}

TEST(optimizer_reads_a_struct_parameter_in_place) {
  CHECK(!has(read_file("cases/no-stack-frame/table_by_value.cu", NULL), ".local"));
  CHECK(!has(read_file("bench/kernels/large_struct.cu", NULL), ".local"));
  CHECK(has("struct T { int v[99]; };"
            "__global__ void k(T t, int *p) { t.v[p[0]] = 1; *p = t.v[p[1]]; }",
            ".local"));
}

TEST(optimizer_has_several_loads_in_flight_in_a_long_loop) {
  const int trips[] = {1000, 1021, 4096};
  for (size_t i = 0; i < COUNT(trips); i++) {
    const char *at = ptx_of(format("__global__ void k(float *p) { float sum = 0;"
                                   "  for (int i = 0; i < %d; i++) sum += p[512 * i + threadIdx.x];"
                                   "  *p = sum; }",
                                   trips[i]),
                            NULL);
    int loads = 0;
    while ((at = strstr(at + 1, "ld.global"))) loads++;
    CHECK(loads >= 8 && loads <= 32);
  }
}

TEST(optimizer_does_not_copy_every_trip_of_a_long_loop_over_memory) {
  const char *loop = "__constant__ float table[128];"
                     "__global__ void k(float *p) { float sum = 0;"
                     "  for (int i = 0; i < 128; i++) sum += %s; *p = sum; }";
  CHECK_EQUAL(count_in(ptx_of(format(loop, "p[128 * threadIdx.x + i]"), NULL), "ld.global"), 16);
  CHECK(!has(format(loop, "table[i]"), "bra"));
}

TEST(optimizer_does_not_copy_the_first_trip_of_a_loop) {
  CHECK_EQUAL(
      count_in(ptx_of("__global__ void k(float *p, int n) { for (int i = 0; i < n; i++) {"
                      "  float left = i > 0 ? p[i - 1] : 0; __syncthreads(); p[i] += left; } }",
                      NULL),
               "bar.sync"),
      1);
}

// The assembler would otherwise unroll each of the four copies again.
TEST(optimizer_unrolls_a_loop_that_only_computes_just_once) {
  const char *ptx = ptx_of("__global__ void k(float *p, int n) { float x = *p;"
                           "  for (int i = 0; i < n; i++) x = x * x + i; *p = x; }",
                           NULL);
  CHECK_EQUAL(count_in(ptx, "fma"), 5);
  CHECK_EQUAL(count_in(ptx, "nounroll"), 2);
}

// A GPU has only seven predicate registers, so they must not be filled before the loop.
TEST(optimizer_leaves_comparisons_inside_a_loop) {
  const char *ptx =
      ptx_of("__device__ int scan(int v, int lane) {\n#pragma unroll\n"
             "  for (int i = 1; i < 12; i++) { int up = __shfl_up_sync(~0u, v, i);"
             "    if (lane >= 2 * i) v += up; } return v; }"
             "__global__ void k(int *p, int n) { int lane = threadIdx.x % 32, v = 0;"
             "  for (int i = 0; i < n; i++) { __syncthreads(); if (p[i]) v = scan(v + i, lane); }"
             "  if (v) *p = scan(v, lane); }",
             NULL);
  CHECK(count_in(format("%.*s", (int)(strstr(ptx, "bar.sync") - ptx), ptx), "setp") <= 7);
}

TEST(optimizer_keeps_an_array_in_registers) {
  CHECK(!has(read_file("bench/kernels/edit_distance.cu", NULL), ".local"));
}

TEST(optimizer_inlines_all_but_what_it_must_not) {
  const char *large = "int f(int x) {";
  for (int i = 0; i < 1500; i++) large = format("%s x = x * x + %d;", large, i);
  CHECK(!has(format("%s return x; } __global__ void k(int *p) { *p = f(p[0]) + f(p[1]); }", large),
             "call"));
  CHECK(has("__noinline__ int f(int x) { return x * x; } __global__ void k(int *p) { *p = f(*p); }",
            "call"));
  CHECK(!has("struct A { virtual int f() { return 1; } }; struct B : A { int f() { return 2; } };"
             "int g(A &a) { return a.f(); } __global__ void k(int *p) { B b; *p = g(b); }",
             "call"));
}

TEST(optimizer_stops_inlining_what_doubles_at_each_level) {
  const char *source = "int f0(int x) { return __brev(x) + 1; }";
  for (int i = 1; i <= 20; i++)
    source = format("%s int f%d(int x) { return f%d(f%d(x)); }", source, i, i - 1, i - 1);
  CHECK(has(format("%s __global__ void k(int *p) { *p = f20(*p); }", source), "call"));
}

#define COPY "b[threadIdx.x] = a[threadIdx.x]; b[99] = a[7];"

TEST(optimizer_uses_the_read_only_path_where_restrict_allows) {
  static const char *const allowed[] = {
      "__global__ void k(const int *a, int *__restrict__ b) {" COPY "}",
      "void f(const int *__restrict__ a, int *__restrict__ b) {" COPY "}"
      "__global__ void k(int *a, int *b) { f(a, b); }",
      "__global__ void k(const void *x, int *y) { const int *__restrict__ a = (const int *)x + 1;"
      "  int *__restrict__ b = y;" COPY "}"};
  for (size_t i = 0; i < COUNT(allowed); i++) CHECK(has(allowed[i], "ld.global.nc"));
  static const char *const forbidden[] = {
      "__global__ void k(const int *a, int *b) {" COPY "}",
      "void f(const int *__restrict__ a, int *__restrict__ b) {" COPY "}"
      "__global__ void k(int *a, int *b, int *c) { *c = 1; f(a, b); }",
      "void f(const int *__restrict__ a, int *__restrict__ b) {" COPY "}"
      "__global__ void k(int *a, int *b, int n) { while (n--) f(a + n, b + n); }",
      "__global__ void k(const int *x, int *b, int n) { const int *__restrict__ unused = x;"
      "  const int *a = x + n;" COPY "}",
      "__global__ void k(const int *a, int *__restrict__ b) { __threadfence();" COPY "}"};
  for (size_t i = 0; i < COUNT(forbidden); i++) CHECK(!has(forbidden[i], "ld.global.nc"));
}

TEST(optimizer_takes_a_loaded_pointer_as_global_only_when_it_must_be) {
  const char *reader = "__global__ void k(int **table, int *out) { *out = table[0][1]; }";
  CHECK(!has(reader, "ld.b32"));
  CHECK(has(format("__constant__ int c[2]; __global__ void s(int **t) { *t = c; } %s", reader),
            "ld.b32"));
  CHECK(has(format("__constant__ int c[2]; __device__ int *d = c; %s", reader), "ld.b32"));
  CHECK(strstr(ptx_of(reader, LIST("-dc")), "ld.b32"));
}

TEST(optimizer_copies_and_fills_in_whole_words) {
  CHECK(has("__global__ void k(int4 *p, int n) { p[0] = p[n]; }", "ld.global.v2.b64"));
  const char *types = "struct Small { int v[65]; }; struct Large { double v[999]; };";
  for (const char *const *body =
           LIST("s[0] = s[n];", "l[0] = l[n];", "s[n] = Small();", "l[n] = {};");
       *body; body++)
    CHECK(!has(format("%s __global__ void k(Small *s, Large *l, int n) { %s }", types, *body),
               ".b8"));
}

TEST(optimizer_tells_matrix_loads_their_memory) {
  const char *ptx = ptx_of(read_file("bench/kernels/matmul_tensor.cu", NULL), NULL);
  CHECK_CONTAINS(ptx, "wmma.load.a.sync.aligned.row.m16n16k16.shared");
  CHECK_CONTAINS(ptx, "wmma.store.d.sync.aligned.row.m16n16k16.global");
}

TEST(optimizer_uses_the_tanh_instruction_for_fast_math) {
  const char *source = "__global__ void k(float *p) { *p = tanhf(*p); }";
  CHECK_CONTAINS(ptx_of(source, LIST("--use_fast_math")), "tanh.approx.f32");
  CHECK(!strstr(ptx_of(source, LIST("--use_fast_math", "-arch=sm_70")), "tanh.approx"));
  CHECK(!has(source, "tanh.approx"));
}

TEST(optimizer_divides_a_loops_counter_in_32_bits) {
  for (const char *const *term = LIST("p[i % 5]", "i % 3", "p[i - i / 6]"); *term; term++) {
    const char *ptx = ptx_of(format("__global__ void k(long long *p, int n) { long long sum = 0;"
                                    "  for (int i = 0; i < n; i++) sum += %s; *p = sum; }",
                                    *term),
                             NULL);
    CHECK(strstr(ptx, "mul.hi.u32") && !strstr(ptx, "mul.hi.u64"));
  }
}

TEST(optimizer_computes_a_repeated_term_once) {
  const char *start =
      "__device__ double term(double t) { return pow(t, 0.3) * exp(-7 / t) + sin(t); }"
      "__global__ void k(double *p, double t) { p[0] = term(t);";
  CHECK_EQUAL(count_in(ptx_of(format("%s if (p[1] > 0) p[2] = term(t); }", start), NULL), "fma"),
              count_in(ptx_of(format("%s }", start), NULL), "fma"));
}

TEST(optimizer_does_not_unroll_for_an_array_that_no_registers_hold) {
  CHECK(count_in(
            ptx_of(
                "__global__ void k(int *p) { int a[400]; for (int i = 0; i < 400; i++) a[i] = p[i];"
                "a[*p]++; for (int i = 0; i < 400; i++) p[i] = a[i]; }",
                NULL),
            "st.global") <= 16);
}

TEST(optimizer_leaves_an_iteration_of_divisions_rolled) {
  CHECK_EQUAL(
      count_in(ptx_of("__global__ void k(double *p, double a) { double x = *p;"
                      "for (int i = 0; i < 20 && x > 1; i++) x = a / (x + 3 / (x + a)); *p = x; }",
                      NULL),
               "div.rn"),
      2);
}

TEST(optimizer_unrolls_only_what_gains) {
  CHECK(count_in(ptx_of(read_file("bench/kernels/ewald.cu", NULL), LIST("--use_fast_math")),
                 "sin.approx") <= 5);
  CHECK_EQUAL(count_in(ptx_of(read_file("bench/kernels/bitonic.cu", NULL), NULL), "bar.sync"), 56);
  CHECK_EQUAL(count_in(ptx_of("__global__ void k(int *p) {\n#pragma unroll\n"
                              "for (int i = threadIdx.x; i < 18; i += blockDim.x) p[i] = i; }",
                              NULL),
                       "st.global"),
              1);
  CHECK(!has("__global__ void k(int *p) { int a[9] = {};"
             "for (int i = 0; i < 9; i++) for (int j = 0; j <= i; j++) a[j] += p[i] * a[i] + i; *p "
             "= a[3]; }",
             ".local"));
}

TEST(optimizer_converts_pairs_before_a_wgmma_fence) {
  const char *ptx =
      ptx_of(read_file("cases/code-quality/wgmma_operand_packed_after_fence.cu", NULL),
             LIST("-arch=sm_90a"));
  CHECK_EQUAL(count_in(ptx, "cvt.rn.bf16x2.f32"), 8);
  const char *fence = strstr(ptx, "wgmma.fence");
  const char *between = format("%.*s", (int)(strstr(fence, "wgmma.commit") - fence), fence);
  CHECK(!strstr(between, "cvt.") && !strstr(between, "shl.") && !strstr(between, "mov."));
}

TEST(optimizer_selects_once_on_joined_conditions) {
  CHECK_EQUAL(count_in(ptx_of("__global__ void k(float *p, float a, int b, int c) {"
                              "*p = a > 1 && b > 2 && c > 3 ? a : 0; }",
                              NULL),
                       "selp"),
              1);
}

TEST(optimizer_takes_a_reciprocal_once) {
  const char *ptx = ptx_of("__global__ void k(float *p, float a, int n) {"
                           "for (int i = 0; i < n; i++) if (p[i] > 0) p[i] = 1 / a; }",
                           LIST("--use_fast_math"));
  CHECK(strstr(ptx, "rcp.approx.ftz") && strstr(ptx, "rcp.approx.ftz") < strstr(ptx, "ld.global"));
}

TEST(optimizer_keeps_a_small_indexed_vector_in_registers) {
  CHECK(!has("__global__ void k(float3 *p, int i, int j) { float v[3] = {p->x, p->y, p->z};"
             "v[j] += 1; p->x = v[i]; }",
             ".local"));
}

TEST(optimizer_inlines_a_long_chain_and_a_decided_recursion) {
  const char *source = "int f0(int x) { return x; }";
  for (int i = 1; i <= 200; i++)
    source = format("%s int f%d(int x) { return __brev(f%d(x + 1)); }", source, i, i - 1);
  CHECK(!has(format("%s __global__ void k(int *p) { *p = f200(*p); }", source), "call"));
  CHECK(!has("float g(float x, float y) { return x < 0 ? y / g(-x, y) : x + y; }"
             "__global__ void k(float *p) { p[0] = g(9, p[0]); p[1] = g(3, p[1]); }",
             "call"));
}

TEST(optimizer_divides_a_small_difference_in_32_bits) {
  CHECK(!has("__global__ void k(int *p) { int low = p[0] & 255, high = p[1] & 255;"
             "*p = low + (high - low) / 4 + (high - low) % 7; }",
             "s16"));
}

TEST(optimizer_works_out_a_loop_that_counts_in_reals) {
  const char *ptx = ptx_of("__global__ void k(double *p) { double z = 1, n = 0, u = 9;"
                           "while (u >= 3) { n -= 1; u = 9 + n; z *= u; } *p = z; }",
                           NULL);
  CHECK(!strstr(ptx, "bra"));
  CHECK_CONTAINS(ptx, "4675774352187195392"); // 8!, as a double
}

TEST(optimizer_needs_no_logarithm_for_an_exponent_that_becomes_0_or_2) {
  CHECK(!has("double f(double x, int m, int n) { return pow(x, m - n); }"
             "__global__ void k(double *p) { p[0] = f(p[0], 5, 5); p[1] = f(p[1], 5, 3); }",
             "rcp"));
}

TEST(optimizer_folds_the_logarithm_of_a_constant) {
  const char *ptx = ptx_of("__global__ void k(double *d, float *f) { d[0] = pow(2.0, 23.0);"
                           "  d[1] = pow(10.0, d[1]) / log(10.0); f[0] = powf(2, f[0]); }",
                           NULL);
  CHECK(!strstr(ptx, "rcp.") && !strstr(ptx, "lg2."));
  CHECK_CONTAINS(ptx, format("%lld", 0x416LL << 52)); // the bits of 2^23
}

TEST(optimizer_tests_a_parameter_once_for_a_loop) {
  const char *source =
      "__global__ void k(float *p, const float *q, int n, int given) { float s = 0;\n"
      "#pragma unroll 1\n"
      "for (int i = 0; i < n; i++) { s += p[i]; if (%s) s *= q[i]; } *p = s; }";
  CHECK_EQUAL(count_in(ptx_of(format(source, "given"), NULL), "nounroll"), 2);
  CHECK_EQUAL(count_in(ptx_of(format(source, "threadIdx.x < given"), NULL), "nounroll"), 1);
}

TEST(optimizer_has_one_instruction_for_pairs_from_sm_90_on) {
  const char *source = "__global__ void k(unsigned *p) {"
                       "*p = __vadd2(__vmaxs2(p[0], p[1]), __vimin3_u16x2(p[2], p[3], p[4])); }";
  const char *ptx = ptx_of(source, LIST("-arch=sm_90"));
  CHECK_CONTAINS(ptx, ".version 8.0");
  CHECK_EQUAL(count_in(ptx, "16x2"), 4);
  CHECK(!strstr(ptx_of(source, LIST("-arch=sm_90+ptx78")), "16x2"));
  CHECK(!strstr(ptx_of(source, LIST("-arch=sm_89")), "16x2"));
}

TEST(optimizer_counts_bits_without_a_loop) {
  const char *ptx = ptx_of("__global__ void k(char *p, unsigned long long x) {"
                           "char n; for (n = 0; x; n++) x &= x - 1; *p = n; }",
                           NULL);
  CHECK(strstr(ptx, "popc.b64") && !strstr(ptx, "and.b64"));
}

TEST(optimizer_unrolls_a_strided_loop_without_dividing) {
  const char *ptx = ptx_of("__global__ void k(float *p, int n, int step) { float sum = 0;"
                           "for (int i = threadIdx.x; i < n; i += step) sum += p[i]; *p = sum; }",
                           NULL);
  CHECK_EQUAL(count_in(ptx, "ld.global"), 5);
  CHECK(!strstr(ptx, "div."));
}

TEST(optimizer_also_unrolls_strided_loops_that_fall_or_move_a_pointer) {
  for (const char *const *loop =
           LIST("for (int i = n; i >= 0; i -= (int)blockDim.x) sum += p[i];",
                "for (float *at = p; at < end; at += blockDim.x) sum += *at;");
       *loop; loop++)
    CHECK_EQUAL(count_in(ptx_of(format("__global__ void k(float *p, float *end, int n) { float sum "
                                       "= 0; %s *p = sum; }",
                                       *loop),
                                NULL),
                         "ld.global"),
                5);
}

TEST(optimizer_shares_an_address_between_branches) {
  const char *ptx = ptx_of(
      "__constant__ float on[8]; extern __shared__ float tile[];"
      "__global__ void k(float *p, int row, int column, int width) { float most = 0; int x = "
      "threadIdx.x;"
      "  int above = row * width, left = column * x;\n#pragma unroll\n"
      "  for (int i = 0; i < 8; i++) if (on[i]) most = fmaxf(most, tile[above + left + x + i]);"
      "  *p = most; }",
      NULL);
  CHECK_EQUAL(count_in(ptx, "ld.shared"), 8);
  CHECK(count_in(ptx, "add.s") <= 8);
}

TEST(optimizer_shares_an_address_that_one_branch_has_used) {
  const char *ptx = ptx_of("__global__ void k(int *p, int v) { __shared__ int rows[8 * 64];"
                           "  int warp = threadIdx.x / 32, at = threadIdx.x % 32 + 32;\n"
                           "#pragma unroll\n for (int i = 0; i < 8; i++, at += 64) {"
                           "    if (warp == i) rows[at] = v;"
                           "    __syncthreads(); v = min(v, rows[at] + i); }"
                           "  *p = v; }",
                           NULL);
  CHECK_EQUAL(count_in(ptx, "ld.shared"), 8);
  CHECK_EQUAL(count_in(ptx, "add.s64"), 1);
}

// LLVM extends the second index in both arms of the branch, which hides its distance from the
// first.
TEST(optimizer_shares_an_address_that_two_branches_have_used) {
  const char *ptx =
      ptx_of("__global__ void k(int *p, int v, int w) { __shared__ int rows[8 * 64];"
             "  int warp = threadIdx.x / 32, left = threadIdx.x % 32, right = left + 32;\n"
             "#pragma unroll\n for (int i = 0; i < 8; i++, left += 64, right += 64) {"
             "    if (warp == i) rows[left] = v;"
             "    if (warp == i) rows[right] = w;"
             "    __syncthreads(); v = min(v, rows[left] + i); w = min(w, rows[right] + i); }"
             "  *p = v * w; }",
             NULL);
  CHECK_EQUAL(count_in(ptx, "ld.shared"), 16);
  CHECK_EQUAL(count_in(ptx, "add.s64"), 1);
}

TEST(optimizer_loads_a_member_of_a_parameter_once) {
  const char *ptx = ptx_of("struct View { int *data; int stride; };"
                           "__global__ void k(View v, int *p) { if (p[0]) p[1] = v.stride;"
                           "  __syncthreads(); if (p[2]) p[3] = v.stride; }",
                           NULL);
  CHECK_EQUAL(count_in(ptx, "_param_0+8]"), 1);
}

// The code generator is kept from one compile to the next, and it numbers the calls.
TEST(ptx_does_not_depend_on_earlier_compiles) {
  const char *sources[] = {"__global__ void k(int *p) { *p = 1; }",
                           "__global__ void k(int n) { printf(\"%d\", n); }"};
  const char *first[] = {ptx_of(sources[0], LIST("-arch=sm_80")),
                         ptx_of(sources[1], LIST("-arch=sm_80"))};
  for (int i = 0; i < 4; i++) {
    CHECK_TEXT(ptx_of(sources[i / 2], LIST("-arch=sm_80")), first[i / 2]);
    if (!i) CHECK_CONTAINS(ptx_of(sources[0], LIST("-arch=sm_90")), ".target sm_90");
  }
}

TEST(optimizer_unrolls_only_the_inside_of_a_nest_of_unknown_size) {
  const char *ptx = ptx_of("__global__ void k(float *p, int n) { float sum = 0;\n"
                           "#pragma unroll\n for (int y = 0; y < n; y++)\n"
                           "#pragma unroll\n for (int x = 0; x < n; x++) sum += p[y * 64 + x];"
                           "*p = sum; }",
                           NULL);
  CHECK_EQUAL(count_in(ptx, "ld.global"), 5);
  CHECK_EQUAL(count_in(ptx, "nounroll"), 1); // only on the loop for the trips that are left
}

TEST(optimizer_compares_a_pair_with_one_instruction) {
  const char *ptx = ptx_of("#include <cuda_bf16.h>\n"
                           "__global__ void k(half2 *p, nv_bfloat162 *q, unsigned *mask) {"
                           "  *p = __hgt2(p[1], p[2]); *mask = __hequ2_mask(q[1], q[2]); }",
                           LIST("-arch=sm_90"));
  CHECK(strstr(ptx, "set.gt.u32.f16x2") && strstr(ptx, "set.equ.u32.bf16x2") &&
        !strstr(ptx, "selp"));
}
