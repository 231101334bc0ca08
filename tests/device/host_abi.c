// The option --host-abi, and which hosts may load what it makes.
#include "device.h"

static const char *const abis[] = {"linux-x86_64", "linux-aarch64", "windows-x64"};

static const char *option_for(const char *abi) { return format("--host-abi=%s", abi); }

TEST(abi_decides_sizes_and_layouts) {
  const char *source = read_file("cases/host-abi/layouts.h", NULL);
  for (size_t i = 0; i < COUNT(abis); i++) {
    cudajit_program *program =
        compile(source, LIST(option_for(abis[i]), format("-DCOLUMN=%zu", i), "-std=c++20"));
    CHECK_TEXT(cudajit_program_host_abi(program), abis[i]);
  }
  CHECK_TEXT(cudajit_program_host_abi(compile("", NULL)), OWN_ABI);
  FAILS(refusal("", LIST("--host-abi=macos")), OPTION, "linux-x86_64|linux-aarch64|windows-x64");
}

DEVICE_TEST(kernels_follow_the_abi) {
  const char *source =
      "#include <cuda_fp16.h>\n#include <cuda_fp8.h>\n#include <cuda/std/limits>\n#include "
      "<stdint.h>\n"
      "struct Shape { virtual int sides() const { return 0; } virtual ~Shape() {} };\n"
      "struct Square : Shape { int sides() const { return 4; } };\n"
      "__global__ void k(long long *out, char c, float big) {\n"
      "  out[0] = c; out[1] = (char)__float2half(200.f * big / 1e10f);\n"
      "  out[2] = (unsigned long)c << 24 << 4; out[3] = (long)__nv_fp8_e8m0(big);\n"
      "  out[4] = cuda::std::numeric_limits<long>::max(); out[5] = (int64_t)big;\n"
      "  Shape *shape = c ? new Square : new Shape; out[6] = shape->sides(); delete shape;\n"
      "  out[7] = (int)__match_any_sync(1, (long)c) + __shfl_sync(1, -5L, 0);\n"
      "}";
  const long long expected[][8] = {
      {-56, 127, -56LL * (1 << 28), 1LL << 34, INT64_MAX, 10000000000, 4, -4},
      {200, 200, 200LL << 28, 1LL << 34, INT64_MAX, 10000000000, 4, -4},
      {-56, 127, 0x80000000, INT32_MAX, INT32_MAX, 10000000000, 4, -4}};
  for (size_t i = 0; i < COUNT(abis); i++) {
    cudajit_kernel *kernel = kernel_of(load_source(source, LIST(option_for(abis[i])), NULL), "k");
    void *out = poisoned(sizeof *expected);
    OK(cudajit_launch(kernel, LINE(1, 1),
                      ARGS(POINTER(out), cudajit_arg_bytes("\xc8", 1), cudajit_arg_f32(1e10F))));
    const long long *got = from_device(out, sizeof *expected);
    for (size_t k = 0; k < COUNT(*expected); k++)
      if (got[k] != expected[i][k])
        FAIL("%s: out[%zu] is %lld, expected %lld", abis[i], k, got[k], expected[i][k]);
  }
}

ANY_DEVICE_TEST(char_is_unsigned_for_aarch64) {
  const char *source =
      "__device__ int widen(char c) { return c; }\n"
      "__global__ void k(int *out, const char *in) {\n"
      "  char own = in[0]; out[0] = own; out[1] = widen(*in + 1); out[2] = '\\xfe';\n"
      "  out[3] = (char)(out[0] + 40) / 2; }";
  cudajit_kernel *kernel =
      kernel_of(load_source(source, LIST("--host-abi=linux-aarch64"), NULL), "k");
  void *out = poisoned(4 * sizeof(int));
  OK(cudajit_launch(kernel, LINE(1, 1), ARGS(POINTER(out), POINTER(to_device("\xc8", 1)))));
  CHECK(memcmp(from_device(out, 4 * sizeof(int)), (int[]){200, 201, 254, 120}, 4 * sizeof(int)) ==
        0);
}

// An ABI in which `long` has another size than here.
#if ON_LINUX
#define FAR_ABI "windows-x64"
#else
#define FAR_ABI "linux-x86_64"
#endif

static cudajit_error *try_load(cudajit_program *program) {
  setenv("CUDAJIT_DRIVER", MOCK_DRIVER, 1);
  setenv("MOCK_GPUS", "90", 1);
  need_device();
  cudajit_module *module;
  return cudajit_module_load(device, program, &module);
}

static cudajit_program *with_layouts(const char *abi, const char *declarations,
                                     const char *option) {
  size_t column = 0;
  while (strcmp(abis[column], abi) != 0) column++;
  return compile(format("#define COLUMN %zu\n%s\n#include <stdint.h>\n%s", column,
                        read_file("cases/host-abi/layouts.h", NULL), declarations),
                 LIST(option_for(abi), "-std=c++20", option));
}

TEST(abi_of_another_host_loads_unless_a_layout_differs) {
  const char *alike = "struct List { List *next; size_t n; int64_t v[2]; }; __device__ Packed p;\n"
                      "__global__ void k(List *a, LikeBits b, char c, long long *d, float4 e, "
                      "Padded f, struct Opaque *g) { long own = 0; }";
  OK(try_load(with_layouts(FAR_ABI, alike, NULL)));
  OK(try_load(with_layouts(OTHER_LINUX_ABI, alike, NULL)));
  if (ON_LINUX)
    OK(try_load(with_layouts(
        OTHER_LINUX_ABI,
        "__global__ void k(long a, wchar_t *b, MixedBits c, InPadding d, Overlapping e) {}",
        NULL)));
  for (const char *const *type = LIST("long", "const ulong2 *", "wchar_t *", "WithLong",
                                      "MixedBits", "TwoEmptyBases *", "InPadding", "Overlapping");
       *type; type++)
    FAILS(
        try_load(with_layouts(FAR_ABI, format("__global__ void k(int, %s) {}", *type), "--strip")),
        TARGET,
        "ABI " FAR_ABI ", in which parameter 2 of k has another layout than on this host; "
        "compile it with --host-abi=" OWN_ABI);
  FAILS(try_load(with_layouts(OTHER_LINUX_ABI, "__device__ ZeroWidth z[2];", NULL)), TARGET,
        "the global z");
}

// A release from before --host-abi saved these programs.
TEST(abi_of_an_old_program_is_judged_by_its_types) {
  const char *const cases[][2] = {{"pointer", "const unsigned long *"},
                                  {"global", "long2[2]"},
                                  {"alike", NULL},
                                  {"opencl", NULL}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    size_t size;
    const char *bytes = read_file(format("fixtures/before-abi-%s.cjp", cases[i][0]), &size);
    cudajit_program *program;
    OK(cudajit_program_restore(bytes, size, &program));
    if (ON_LINUX || !cases[i][1]) OK(try_load(program));
    else FAILS(try_load(program), TARGET, format("in which %s has another layout", cases[i][1]));
  }
}

TEST(abi_stays_through_linking_and_specialising) {
  const char *source = "__global__ void wide(int n, long *p) { *p = n; } __global__ void plain(int "
                       "n, int *p) { *p = n; }";
  cudajit_program *parts[] = {compile(source, LIST("--host-abi=" FAR_ABI, "-dc", "--keep-ir")),
                              compile("", LIST("-dc"))};
  cudajit_program *linked;
  FAILS(cudajit_link(parts, 2, &linked), TARGET, "one --host-abi");
  OK(cudajit_link(parts, 1, &linked));
  FAILS(try_load(linked), TARGET, "parameter 2 of wide");
  cudajit_program *special;
  OK(cudajit_specialize(
      linked, &(cudajit_specialize_desc){sizeof(cudajit_specialize_desc), .kernel = "plain"},
      &special));
  CHECK_TEXT(cudajit_program_host_abi(special), FAR_ABI);
  OK(try_load(special));
  OK(cudajit_specialize(
      linked, &(cudajit_specialize_desc){sizeof(cudajit_specialize_desc), .kernel = "wide"},
      &special));
  FAILS(try_load(special), TARGET, "parameter 2 of wide");
}

TEST(abi_of_this_host_is_preferred) {
  cudajit_program *programs[] = {compile("", LIST("-arch=sm_90", "--host-abi=" OTHER_LINUX_ABI)),
                                 compile("", LIST("-arch=sm_75"))};
  OK(try_load(programs[0]));
  cudajit_module *module;
  OK(cudajit_module_load_best(device, programs, 2, &module));
  CHECK(cudajit_module_program(module) == programs[1]);
}

TEST(abi_refuses_what_it_cannot_follow) {
  FAILS(refusal("struct A { int a; };\nstruct B : virtual A {};", LIST("--host-abi=windows-x64")),
        COMPILE, "source.cu:2:8: error: a virtual base");
  FAILS(refusal("", LIST("--host-abi=windows-x64", "-arch=opencl")), OPTION, "translator");
  if (!ON_LINUX) return;
  FAILS(refusal("", LIST("--host-abi=" OTHER_LINUX_ABI, "-arch=cpu", "-x", "c")), OPTION,
        "must be " OWN_ABI);
  FAILS(refusal("", LIST("--host-abi=" OTHER_LINUX_ABI, "--host-code=true")), OPTION,
        "must be " OWN_ABI);
}

TEST(abi_does_not_change_opencl) {
  const char *source = "kernel void k(global long *p, char c) { p[0] = c; p[1] = abs(c); }";
  cudajit_program *program = compile(source, LIST("-x", "cl", "--host-abi=windows-x64"));
  CHECK_TEXT(cudajit_program_ptx(program, NULL),
             ptx_of(source, LIST("-x", "cl", "--host-abi=linux-aarch64")));
  CHECK_CONTAINS(cudajit_program_ptx(program, NULL), "ld.param.s8");
  OK(try_load(program));
}

// The prelude of another ABI must be as safe from the user's macros as the one that is built in.
TEST(abi_gives_the_same_code_where_the_rules_agree) {
  for (const char *const *name = LIST("saxpy", "black_scholes"); *name; name++) {
    const char *source = read_file(format("kernels/%s.cu", *name), NULL);
    CHECK_TEXT(ptx_of(source, LIST("-Dmask=1", "--host-abi=" OTHER_LINUX_ABI)),
               ptx_of(source, NULL));
  }
}

TEST(saved_programs_of_format_6_open) {
  cudajit_program *program = restored("fixtures/format-6.cjp");
  CHECK_TEXT(cudajit_program_host_abi(program), "windows-x64");
  CHECK_EQUAL(cudajit_program_kernel(program, 0)->params[1]->size, 4);
  if (ON_LINUX) FAILS(try_load(program), TARGET, "parameter 2 of fill");
  else OK(try_load(program));
  CHECK_TEXT(cudajit_program_host_abi(restored("fixtures/format-1.cjp")), "linux-x86_64");
}
