#include "test.h"

static const char source[] =
    "struct alignas(16) Wide { char c; }; struct Mixed { char c; double d; }; enum Mode { A };\n"
    "namespace lib {\n"
    "__constant__ float weights[3][3];\n"
    "template <class T, int N> __global__ void reduce(const T *in, T *out) { *out = *in * N; }\n"
    "template <class T> __device__ T zero = T();\n"
    "}\n"
    "static __device__ long long unused;\n"
    "__device__ int helper() { return 1; }\n"
    "__global__ void all(bool flag, short, Mode mode, double scale, const float *__restrict__ "
    "data,\n"
    "                    Mixed mixed, Wide wide, float3 point) {}\n"
    "extern \"C\" __global__ void plain() {}\n"
    "static __global__ void twin(int) {}\n"
    "static __global__ void twin(float) {}\n";

static cudajit_error *with_names(const char *const *names, cudajit_program **program) {
  return try_compile((cudajit_compile_desc){.source = source,
                                            .name_expressions = names,
                                            .name_expression_count = list_length(names)},
                     NULL, program);
}

static const cudajit_kernel_info *find(const cudajit_program *program, const char *name) {
  const cudajit_kernel_info *kernel;
  OK(cudajit_program_find_kernel(program, name, &kernel));
  CHECK_CONTAINS(cudajit_program_ptx(program, NULL), format(".entry %s(", kernel->symbol));
  return kernel;
}

TEST(reflection_of_parameters) {
  typedef struct {
    char c;
    double d;
  } mixed;
  const cudajit_param_info expected[] = {
      {"flag", "bool", 1, 1, CUDAJIT_KIND_INTEGER},
      {"", "short", 2, 2, CUDAJIT_KIND_INTEGER},
      {"mode", "Mode", 4, 4, CUDAJIT_KIND_INTEGER},
      {"scale", "double", 8, 8, CUDAJIT_KIND_FLOAT},
      {"data", "const float *", 8, 8, CUDAJIT_KIND_POINTER},
      {"mixed", "Mixed", sizeof(mixed), _Alignof(mixed), CUDAJIT_KIND_BYTES},
      {"wide", "Wide", 16, 16, CUDAJIT_KIND_BYTES},
      {"point", "float3", 12, 4, CUDAJIT_KIND_BYTES}};
  cudajit_program *program = compile(source, NULL);
  CHECK_EQUAL(cudajit_program_kernel_count(program), 4);
  const cudajit_kernel_info *kernel = find(program, "all");
  CHECK_EQUAL(kernel->param_count, COUNT(expected));
  for (size_t i = 0; i < COUNT(expected); i++) {
    CHECK_TEXT(kernel->params[i]->name, expected[i].name);
    CHECK_TEXT(kernel->params[i]->type, expected[i].type);
    CHECK_EQUAL(kernel->params[i]->size, expected[i].size);
    CHECK_EQUAL(kernel->params[i]->alignment, expected[i].alignment);
    CHECK_EQUAL(kernel->params[i]->kind, expected[i].kind);
  }
}

TEST(reflection_of_globals) {
  cudajit_program *program;
  OK(with_names(LIST("&lib::zero<double>"), &program));
  CHECK_EQUAL(cudajit_program_global_count(program), 3);
  const cudajit_global_info *global;
  OK(cudajit_program_find_global(program, "lib::weights", &global));
  CHECK_TEXT(global->symbol, "_ZN3lib7weightsE");
  CHECK_TEXT(global->type, "float[3][3]");
  CHECK(global->size == 36 && global->alignment == 4 && global->space == CUDAJIT_SPACE_CONSTANT);
  OK(cudajit_program_find_global(program, "unused", &global));
  CHECK(global->size == 8 && global->space == CUDAJIT_SPACE_GLOBAL);
  OK(cudajit_program_find_global(program, "&lib::zero<double>", &global));
  CHECK_TEXT(global->name, "lib::zero<double>");
  CHECK_CONTAINS(cudajit_program_ptx(program, NULL), global->symbol);
  FAILS(cudajit_program_find_global(program, "all", &global), NOT_FOUND, "no global 'all'");
}

TEST(reflection_finds_kernels_by_any_name) {
  cudajit_program *program;
  OK(with_names(LIST("lib::reduce<float, 128 * 2>", "&lib::reduce<unsigned, 'a'>",
                     "lib::reduce<float, 256>", "(void (*)(float))twin"),
                &program));
  CHECK_EQUAL(cudajit_program_kernel_count(program), 6);
  const cudajit_kernel_info *reduce = find(program, "lib::reduce<float,128*2>");
  CHECK_TEXT(reduce->symbol, "_ZN3lib6reduceIfLi256EEEvPKT_PS1_");
  CHECK_TEXT(reduce->params[0]->type, "const float *");
  CHECK(find(program, " lib :: reduce < float,256 > ") == reduce);
  CHECK(find(program, reduce->symbol) == reduce);
  CHECK_TEXT(find(program, "lib::reduce<unsigned int, 97>")->params[1]->type, "unsigned int *");
  CHECK_TEXT(find(program, "plain")->symbol, "plain");
  CHECK_TEXT(find(program, "(void (*)(float))twin")->params[0]->type, "float");

  const cudajit_kernel_info *none;
  FAILS(cudajit_program_find_kernel(program, "twin", &none), NOT_FOUND, "for twin(float)");
  FAILS(cudajit_program_find_kernel(program, "pla in", &none), NOT_FOUND, "it has all, plain");
  FAILS(cudajit_program_find_kernel(program, "lib::reduce<int, 1>", &none), NOT_FOUND,
        "name expression");
}

TEST(reflection_refuses_bad_name_expressions) {
  cudajit_program *program;
  FAILS(with_names(LIST("plain", "lib::reduse<int, 1>"), &program), COMPILE,
        "<name expression 2>:1:6: error");
  FAILS(with_names(LIST("helper"), &program), COMPILE, "must name a __global__ function");
  FAILS(with_names(LIST("1 + 1"), &program), COMPILE, "must name a __global__ function");
  FAILS(with_names(LIST("twin"), &program), COMPILE, "overloaded");
  static const char *const escapes[] = {"plain); } void f() { (plain", "plain), (plain", "plain //",
                                        "plain\n#include <x>",         "(plain",         " ",
                                        "plain %> void f() <% plain",  "plain'"};
  for (size_t i = 0; i < COUNT(escapes); i++)
    FAILS(with_names(LIST(escapes[i]), &program), INVALID_ARGUMENT, "name expression");
}
