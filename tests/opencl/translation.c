// CUDA that is translated to OpenCL: what it computes, how it reads, and what is refused.
#include "device.h"

static cudajit_error *try_translate(const char *source, cudajit_program **program) {
  return cudajit_translate(&(cudajit_compile_desc){sizeof(cudajit_compile_desc), .source = source,
                                                   .options = LIST("--host-abi=" OWN_LINUX_ABI),
                                                   .option_count = 1},
                           program);
}

static cudajit_program *translate(const char *source) {
  cudajit_program *program;
  OK(try_translate(source, &program));
  return program;
}

ANY_DEVICE_TEST(constructs_of_cxx_keep_their_meaning) {
  cudajit_module *module = load("constructs.cu", NULL, NULL);
  int *failed = to_device(&(int){0}, sizeof(int));
  OK(cudajit_launch(kernel_of(module, "constructs"),
                    SHAPE(.grid = {1}, .block = {1}, .shared_bytes = 8),
                    ARGS(POINTER(failed), POINTER(poisoned(8)), cudajit_arg_i8(1))));
  CHECK_EQUAL(*(int *)from_device(failed, sizeof(int)), 0);
  void *launches;
  OK(cudajit_module_global(module, "launches", &launches, NULL));
  CHECK_EQUAL(*(int *)from_device(launches, sizeof(int)), 8);
}

TEST(translation_keeps_names_comments_macros_and_layout) {
  cudajit_program *program = translate("// A blur.\n"
                                       "#include <float.h>\n"
                                       "#define TILE 16 // threads\n"
                                       "#define AT(i) in[(i) % TILE]\n"
                                       "#define UNUSED cudaMalloc\n"
                                       "\n"
                                       "/* The mean\n"
                                       "   of two. */\n"
                                       "static __device__ float mean(const float *pair)\n"
                                       "{\n"
                                       "\treturn (pair[0] +  pair[1]) / 2; // exact\n"
                                       "}\n"
                                       "\n"
                                       "__global__ void blur(const float *in,\n"
                                       "                     float *out) {\n"
                                       "  __shared__ float tile[TILE + 1];\n"
                                       "  unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                       "#ifdef __CUDA_ARCH__\n"
                                       "  tile[i] = fminf(AT(threadIdx.x), FLT_MAX);\n"
                                       "#else\n"
                                       "  // never\n"
                                       "#endif\n"
                                       "  __syncthreads();\n"
                                       "#pragma unroll\n"
                                       "  for (int k = 0; k < 2; k++) out[i] = mean(tile + k);\n"
                                       "}\n");
  CHECK_TEXT(cudajit_program_opencl(program, NULL),
             "// A blur.\n"
             "\n"
             "#define TILE 16 // threads\n"
             "#define AT(i) in[(i) % TILE]\n"
             "\n"
             "/* The mean\n"
             "   of two. */\n"
             "float mean(__local const float *pair)\n"
             "{\n"
             "\treturn (pair[0] +  pair[1]) / 2; // exact\n"
             "}\n"
             "\n"
             "__kernel void blur(__global const float *in,\n"
             "                     __global float *out) {\n"
             "  __local float tile[TILE + 1];\n"
             "  unsigned int i = get_global_id(0);\n"
             "  tile[i] = fmin(AT((uint)get_local_id(0)), FLT_MAX);\n"
             "  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"
             "#pragma unroll\n"
             "  for (int k = 0; k < 2; k++) out[i] = mean(tile + k);\n"
             "}\n");
  CHECK_TEXT(cudajit_program_host_source(program, NULL), "");
}

TEST(translation_never_joins_a_line_to_a_comment) {
  static const char *const kernels[][2] = {{"cuda", "__global__ void k(int *p)"},
                                           {"cl", "kernel void k(global int *p)"}};
  for (size_t i = 0; i < COUNT(kernels); i++) {
    const char *const *options = LIST("-arch=opencl", "-x", kernels[i][0]);
    FAILS(refusal(format("%s { // one\r*p = 1;\n}", kernels[i][1]), options), COMPILE, "CR alone");
    cudajit_program *program =
        compile(format("%s { // one\r\r\n*p = 1;\n}\r", kernels[i][1]), options);
    CHECK_CONTAINS(cudajit_program_opencl(program, NULL), "// one\n*p = 1;");
  }
}

TEST(translation_refuses_at_the_line) {
  static const char *const cases[][3] = {
      {"", "asm(\"exit;\");", "inline PTX"},
      {"", "*p = tex1Dfetch<int>(0, 1);", "'tex1Dfetch'"},
      {"", "struct A { int a; int f() { return [this] { return a; }(); } } a; *p = a.f();",
       "captures 'this'"},
      {"", "p = new int;", "new and delete"},
      {"", "p = (int *)malloc(4);", "'malloc'"},
      {"", "*p = __activemask();", "'__activemask'"},
      {"", "__shared__ int s; int *q = *p ? p : &s; *q = 1;", "one kind of memory"},
      {"", "*(int *)(long)*p = 1;", "one kind of memory"},
      {"", "__shared__ int s; int *q = &s, **r = &q; *r = p;", "address space"},
      {"", "struct A { int b : 3; } a; *p = a.b;", "a bit-field"},
      {"struct A { int a; };", "struct B : virtual A {} b; *p = b.a;", "a virtual base"},
      {"class A { int a; char c; };", "struct B : A { char b; } b; *p = b.b;", "more tightly"},
      {"", "struct A { int *q; ~A() { *q = 1; } } a{p};", "a destructor"},
      {"int f(int);", "*p = f(1);", "no definition"},
      {"int f(int x) { return x; }", "int (*g)(int) = f; *p = g(1);", "pointer to a function"},
      {"", "struct A { static int f(int x) { return x ? f(x - 1) : 0; } }; *p = A::f(*p);",
       "recursion"},
      {"", "(*p ? p[1] : p[2]) = 1;", "not assignable"},
      {"", "while (int x = *p) --*p;", "cannot be translated"},
      {"", "__int128 x = *p;", "__int128"}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    cudajit_program *program;
    cudajit_error *error = try_translate(
        format("%s\n// k\n__global__ void k(int *p) {\n  %s\n}", cases[i][0], cases[i][1]),
        &program);
    CHECK_CONTAINS(cudajit_error_message(error), "source.cu:4:");
    FAILS(error, COMPILE, cases[i][2]);
  }
}

// An OpenCL platform may have no sub-groups, so we test the translation's use of them on our own
// devices.
DEVICE_TEST(translated_shuffles_work_on_sub_groups_and_on_local_memory) {
  const char *text =
      cudajit_program_opencl(translate("__global__ void k(double *out) { int t = threadIdx.x; "
                                       "out[t] = __shfl_up_sync(~0u, t + 0.5, 3, 16) + "
                                       "__shfl_sync(~0u, t, 5) + __popc(__ballot_sync(~0u, t % 4 "
                                       "== 0)) + 100 * __syncthreads_count(t < 3); }"),
                             NULL);
  const char *const ways[] = {"", "#define CUDA_SUB_GROUPS", "#undef __CUDAJIT__"};
  for (size_t way = 0; way < COUNT(ways); way++) {
    cudajit_module *module =
        load_source(format("%s\n%s", ways[way], text), LIST("-cl-std=CL3.0"), NULL);
    double *out = poisoned(sizeof(double[64]));
    OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 64), ARGS(POINTER(out))));
    out = from_device(out, sizeof(double[64]));
    for (int t = 0; t < 64; t++)
      CHECK_NEAR(out[t], (t % 16 < 3 ? t : t - 3) + 0.5 + (t & 32) + 5 + 8 + 300, 0);
  }
}
