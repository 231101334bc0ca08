// The results that docs/guarantees.md promises. Each file of cases/same-results has a kernel
// `entry`, which runs as one block of 64 threads on 1,024 zeroed words. Word t must then hold the
// value that is given here, which is worked out from the PTX manual's description of the
// instructions.
#include "device.h"

enum { THREADS = 64, WORDS = 1024, DYNAMIC_SHARED = 256 };

typedef enum { PLAIN, DEBUG, LINKED, SPECIALISED, ROUTE_COUNT } route;
static const char *const route_options[] = {"-w", "-G", "-dc", "--keep-ir"};

// Builds the program by one of the routes from source to kernel.
static cudajit_program *build(const char *source, const char *target, const char *option,
                              route how) {
  cudajit_program *program;
  OK(try_compile((cudajit_compile_desc){.source = source, .target = target},
                 LIST("-w", option, route_options[how]), &program));
  if (how == LINKED) OK(cudajit_link((cudajit_program *[]){program}, 1, &program));
  if (how == SPECIALISED) {
    cudajit_specialize_desc desc = {sizeof desc, "entry", .block = {THREADS}};
    OK(cudajit_specialize(program, &desc, &program));
  }
  return program;
}

static cudajit_module *load_program(cudajit_program *program) {
  cudajit_module *module;
  OK(cudajit_module_load(device, program, &module));
  return module;
}

static const uint32_t *run_entry(cudajit_module *module) {
  static const uint32_t zeros[WORDS];
  void *out = to_device(zeros, sizeof zeros);
  OK(cudajit_launch(kernel_of(module, "entry"),
                    SHAPE(.grid = {1}, .block = {THREADS}, .shared_bytes = DYNAMIC_SHARED),
                    ARGS(POINTER(out))));
  return from_device(out, sizeof zeros);
}

// A program for OpenCL is source, so only the plain route applies.
static route route_count(void) { return on_opencl ? DEBUG : ROUTE_COUNT; }

static void check_case(const char *name, const char *option, uint32_t (*expected)(uint32_t)) {
  const char *source = read_file(format("cases/same-results/%s.cu", name), NULL);
  load_source(source, LIST("-w", option), NULL);
  // Code for an older GPU takes other paths through the code generator, and runs on this GPU too.
  const char *targets[] = {cudajit_device_describe(device)->target, "sm_80", "sm_75"};
  size_t target_count = on_cpu || on_opencl || strstr(option, "-arch") ? 1 : COUNT(targets);
  for (size_t i = 0; i < target_count; i++)
    for (route how = PLAIN; how < (i ? DEBUG : route_count()); how++) {
      if (i && strcmp(targets[0], targets[i]) < 0 && targets[0][3] != '1') continue;
      const uint32_t *got = run_entry(load_program(build(source, targets[i], option, how)));
      for (uint32_t t = 0; t < THREADS; t++)
        if (got[t] != expected(t))
          FAIL("for %s with %s, word %u is %#x, expected %#x", targets[i], route_options[how], t,
               got[t], expected(t));
    }
}

#define CASE(KIND, name, option, ...)                                                              \
  static uint32_t expected_##name(uint32_t t) { return (void)t, (uint32_t)(__VA_ARGS__); }         \
  KIND(guarantees_##name) { check_case(#name, option, expected_##name); }
#define GPU_TEST(name) TEST(gpu_##name)
#define EVERYWHERE(name, ...) CASE(ANY_DEVICE_TEST, name, "-w", __VA_ARGS__)
// The translator to OpenCL refuses these kernels.
#define ON_GPU_AND_CPU(name, ...) CASE(DEVICE_TEST, name, "-w", __VA_ARGS__)

static uint32_t shift_amounts(uint32_t t) {
  uint32_t n = 2 * t - 8;
  uint32_t x = 0x87654321;
  uint64_t wide = 0x8000000100000003;
  uint32_t right = n < 32 ? x >> n : 0;
  uint32_t with_sign = n < 32 ? ~(~x >> n) : ~0U;
  uint64_t wide_part =
      n < 64 ? 7 * (wide << n >> 20) + 11 * (wide >> n) + 13 * ~(~wide >> n) : 13 * UINT64_MAX;
  return (n < 32 ? x << n : 0) + 3 * right + 5 * with_sign + (uint32_t)wide_part + right % 2 + 1;
}

static uint32_t bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static uint32_t punned_product(uint32_t t) {
  uint32_t hash = 0;
  for (uint32_t i = 0; i < 3; i++) hash = hash * 31 + bits_of((float)(t + i) * 1.5F) * 961;
  for (uint32_t i = 0; i < 3; i++)
    hash = hash * 31 + bits_of((float)(t + i) * (float)(t + 3)) * 961;
  return hash;
}

// In each of 5 rounds, odd threads hash 3 times and even ones twice.
static uint32_t jump_into_loop(uint32_t t) {
  uint32_t hash = 0;
  for (uint32_t i = 0; i < 5 * (t % 2 ? 3 : 2); i++) hash = hash * 31 + 1;
  return hash + 3 * t + 2;
}

EVERYWHERE(float_saturate, INT32_MAX)
EVERYWHERE(float_to_unsigned, t > 32 ? t - 32 : 0)
EVERYWHERE(narrow_cast, (44 + t) + ((65536 - 200 * (300 + t)) << 8) + (44U << 24) + (t << 31))
EVERYWHERE(nan_to_integer,
           ((uint32_t[]){0, 0, 1U << 30, 1U << 30, 1U << 31, 1U << 31, 1U << 30, 0})[t % 8])
EVERYWHERE(shift_by_32, UINT32_MAX)
EVERYWHERE(shift_amounts, shift_amounts(t))
EVERYWHERE(shift_constants, 31)
EVERYWHERE(rotation, (0x8000000380000003 << t % 32) >> 32)
EVERYWHERE(guarded_shift, t % 2 ? 0 : 8 * t)
EVERYWHERE(widen_top_bit, 0 - t % 2)
EVERYWHERE(short_negation, t ? 32768 - t : 32767)
ON_GPU_AND_CPU(table_or_global, t % 2 ? 100 + t / 2 % 3 : 0)
EVERYWHERE(short_clamp, t < 2 ? 0 : 7)
EVERYWHERE(array_only_read, 10 * (t % 4 + 1) + t / 16 * (t / 16) + 100 * (t % 2))
EVERYWHERE(wrapping_index, (t + 103 + 128) % 256 + 1000 * (((t + 100) % 128 + 3 + 128) % 256))
EVERYWHERE(bool_bytes, t != 0)
EVERYWHERE(bool_copies, t ? 1000 + 2 * t : 2000)
EVERYWHERE(local_array_alignment, t + t % 8)
EVERYWHERE(shared_array_alignment, 16 * (t % 16) + 6 + 13)
EVERYWHERE(restrict_barrier, 100 + (t ^ 1))
EVERYWHERE(restrict_kernel, 101 + (t ^ 33))
EVERYWHERE(restrict_warp, 100 + (t ^ 31))
EVERYWHERE(dynamic_shared_views, t)
EVERYWHERE(shared_address_init, t + 1)
EVERYWHERE(global_named_param, 7 + t)
EVERYWHERE(invented_names, t + 543)
EVERYWHERE(unused_template, 1)
EVERYWHERE(unused_template_errors, t)
EVERYWHERE(punned_memory, 0x40030000 + t) // 0x40000000 is the float 2
CASE(ANY_DEVICE_TEST, double_ftz, "--ftz=true", 2 * t)
EVERYWHERE(punned_boolean, bits_of((t % 2 == 0) != (t > 1)))
CASE(ANY_DEVICE_TEST, exact_division, "--use_fast_math",
     bits_of((float)(t * 977 + 1) / (1.5F + 2 * (float)t)))
EVERYWHERE(large_struct_move, 7 * (t % 32))
ON_GPU_AND_CPU(jump_past_initialisation, t % 2 ? 101 : 112)
ON_GPU_AND_CPU(atomic_local, t % 4 == 1 ? 2 : 0)
ON_GPU_AND_CPU(atomic_load_restrict, t)
ON_GPU_AND_CPU(pure_virtual, 2 + t % 2)
ON_GPU_AND_CPU(builtin_reference, 2 * t)
ON_GPU_AND_CPU(cpu_shared_offset, t + 1)
ON_GPU_AND_CPU(fixed_shared_offset, 3 * (t ^ 1))
ON_GPU_AND_CPU(null_or_shared, 1 + (t % 2 ? t : 1000))
ON_GPU_AND_CPU(variadic_arguments, t + 784)
ON_GPU_AND_CPU(clang_extensions, (t ^ 32) + 1234000) // 2^40 is 2 modulo 7
ON_GPU_AND_CPU(recursion_then_barrier, t ^ 32)
ON_GPU_AND_CPU(half_exact_product, t)
ON_GPU_AND_CPU(bf16_fma_rounding, (0x5041 + t % 2) * 0x10001)
EVERYWHERE(half_fma_rounding, 1001 * (1537 + t % 2))
EVERYWHERE(two_views, 4 * t * 1000 + t + 1000000 * (2 * t + 1))
ON_GPU_AND_CPU(integer_address_or_local, 7 * 961 + (100 + t) * 31 + 7)
ON_GPU_AND_CPU(negated_copysign, t % 2 ? 0x3fc00000 + 0x3ff80000 : 0xbfc00000 + 0xbff80000)
ON_GPU_AND_CPU(jump_into_loop, jump_into_loop(t))
ON_GPU_AND_CPU(fma_then_sum, t)
ON_GPU_AND_CPU(short_absolute, t ? 0 : ~0U)
ON_GPU_AND_CPU(function_or_global, t % 2 ? 7 + t / 2 % 2 : 0)
ON_GPU_AND_CPU(signed_halves, 1000 + t)
// NVIDIA's OpenCL compiler makes this mistake on a correct translation, and we cannot stop it.
CASE(DEVICE_TEST, punned_product, "-w", punned_product(t))
CASE(DEVICE_TEST, half_ftz, "--use_fast_math", 1)
CASE(DEVICE_TEST, half_functions_fast_math, "--use_fast_math", 2 * t + (t > 0))
CASE(DEVICE_TEST, bf16_compare_ftz, "--use_fast_math", 1 + (t ? 14 : 0) + 32 * t)
CASE(DEVICE_TEST, sign_bit_masks, "--ftz=true", (t % 2 ? t : 0x7fc01200 + t) ^ 0x80000000)
CASE(GPU_TEST, carry_chain, "-w", t < 16 ? 5 : 6)
CASE(GPU_TEST, alloca_beside_array, "-w", 10 * (t % 4) + t % 2 * t)
CASE(GPU_TEST, cluster_pointer, "-arch=sm_90", 64 - t)

TEST(gpu_guarantees_half_fma_without_half_instructions) {
  const char *source = read_file("cases/same-results/half_fma_rounding.cu", NULL);
  load_source(source, NULL, NULL);
  const uint32_t *got = run_entry(load_program(build(source, "sm_50", "-w", PLAIN)));
  for (uint32_t t = 0; t < THREADS; t++) CHECK_EQUAL(got[t], expected_half_fma_rounding(t));
}

static void fill(cudajit_module *module, const char *name, uint32_t value) {
  void *address;
  OK(cudajit_module_global(module, name, &address, NULL));
  OK(cudajit_upload(device, address, &value, sizeof value, NULL));
}

ANY_DEVICE_TEST(guarantees_the_host_fills_static_variables) {
  const char *source = "static __constant__ unsigned a[4]; static __device__ unsigned b = 9;"
                       "namespace { __constant__ unsigned c = 9; __device__ unsigned d[2]; }"
                       "extern \"C\" __global__ void entry(unsigned *out) {"
                       "  out[threadIdx.x] = a[0] + b + c + d[0]; }";
  load_source(source, NULL, NULL);
  for (route how = PLAIN; how < route_count(); how++) {
    cudajit_module *module =
        load_program(build(source, cudajit_device_describe(device)->target, "-w", how));
    fill(module, "a", 1), fill(module, "b", 20), fill(module, "c", 300), fill(module, "d", 4000);
    CHECK_EQUAL(run_entry(module)[5], 4321);
  }
}

DEVICE_TEST(guarantees_each_linked_object_keeps_its_static_variable_and_its_ftz) {
  const char *sources[] = {
      "static __constant__ unsigned own; __device__ float twice(float x) { return x + x; }"
      "__device__ unsigned other() { return own; }",
      "static __constant__ unsigned own; __device__ float twice(float); __device__ unsigned "
      "other();"
      "extern \"C\" __global__ void entry(unsigned *out) { out[0] = own + 10 * other();"
      "  out[1] = __float_as_uint(twice(__uint_as_float(out[1000] + 3))); }"};
  load_source(sources[0], NULL, NULL);
  cudajit_program *parts[2];
  cudajit_program *linked;
  for (size_t i = 0; i < 2; i++)
    OK(try_compile((cudajit_compile_desc){.source = sources[i],
                                          .target = cudajit_device_describe(device)->target},
                   LIST("-dc", "--strip", i ? "--ftz=true" : "--ftz=false"), &parts[i]));
  OK(cudajit_link(parts, 2, &linked));
  cudajit_module *module = load_program(linked);
  void *address;
  FAILS(cudajit_module_global(module, "own", &address, NULL), NOT_FOUND, "own");
  for (uint32_t i = 0; i < 2; i++) fill(module, cudajit_program_global(parts[i], 0)->symbol, i + 1);
  const uint32_t *got = run_entry(module);
  CHECK_EQUAL(got[0], 12);
  CHECK_EQUAL(got[1], 6);
}

ANY_DEVICE_TEST(guarantees_each_thread_changes_its_own_parameter) {
  cudajit_module *module =
      load_source("struct Two { unsigned v[2]; };"
                  "__global__ void k(unsigned *out, Two two, int zero) {"
                  "  two.v[0] += threadIdx.x; out[threadIdx.x] = two.v[zero]; }",
                  NULL, NULL);
  const uint32_t two[] = {100, 200};
  void *out = poisoned(THREADS * sizeof *two);
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, THREADS),
                    ARGS(POINTER(out), cudajit_arg_bytes(two, sizeof two), cudajit_arg_i32(0))));
  const uint32_t *got = from_device(out, THREADS * sizeof *two);
  for (uint32_t t = 0; t < THREADS; t++) CHECK_EQUAL(got[t], 100 + t);
}

DEVICE_TEST(guarantees_for_kernel_parameters) {
  cudajit_module *module = load_source(
      "struct Item { int v; __device__ Item &operator=(const Item &other) {"
      "  if (this != &other) v = other.v; return *this; } };"
      "struct Items { Item all[2]; }; struct Table { int *rows[2]; int counts[2]; };"
      "__global__ void k(Item *out, bool flag, Items items, Table table, int one) {"
      "  __shared__ int s[2]; s[one] = 30; table.rows[one] = s; atomicAdd(table.counts + one, 400);"
      "  *out = items.all[one]; out->v += (flag ? 5000 : 0) + table.rows[1][1] + table.counts[1]; "
      "}",
      NULL, NULL);
  const int items[] = {0, 2};
  const struct {
    void *rows[2];
    int counts[2];
  } table = {0};
  void *out = poisoned(sizeof(int));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1),
                    ARGS(POINTER(out), cudajit_arg_u8(2), cudajit_arg_bytes(items, sizeof items),
                         cudajit_arg_bytes(&table, sizeof table), cudajit_arg_i32(1))));
  CHECK_EQUAL(*(int *)from_device(out, sizeof(int)), 5432);
}

DEVICE_TEST(guarantees_large_parameters) {
  enum { FLOATS = 1500 };
  const char *source = "struct Table { float v[1500]; };"
                       "__global__ void k(Table t, float *o) { *o = t.v[1400 + threadIdx.x]; }";
  cudajit_module *module = load_source(source, NULL, NULL);
  const float *table = random_floats(FLOATS, 1, 2);
  void *out = poisoned(sizeof(float));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1),
                    ARGS(cudajit_arg_bytes(table, FLOATS * sizeof *table), POINTER(out))));
  CHECK(*(float *)from_device(out, sizeof(float)) == table[1400]);
}
