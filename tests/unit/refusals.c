// Source that we cannot compile correctly, and that must therefore be an error at its line.
#include "test.h"

static cudajit_error *refusal_of_case(const char *name) {
  cudajit_program *program;
  const char *path = format("cases/must-be-errors/%s", name);
  return try_compile((cudajit_compile_desc){.source = read_file(path, NULL), .name = name}, NULL,
                     &program);
}

TEST(refusals_of_a_jump_past_a_destructor) {
  FAILS(refusal_of_case("jump_past_destructor.cu"), COMPILE,
        "jump_past_destructor.cu:3:43: error: cannot jump");
  const char *type = "struct D { int *p; __device__ ~D() { ++*p; } };\n";
  FAILS(refusal(format("%s template <class T> __global__ void k(int *o) { switch (*o) { case 0: "
                       "T d{o}; case 1: o[1] = 2; } } template __global__ void k<D>(int *);",
                       type),
                NULL),
        COMPILE, "source.cu:2:");
  FAILS(refusal(
            format("%s __global__ void k(int *o) { if (*o) goto e; const D &d = D{o}; e:; }", type),
            NULL),
        COMPILE, "cannot jump");
}

TEST(refusals_of_a_kernel_that_is_no_function) {
  FAILS(refusal_of_case("kernel_typo.cl"), COMPILE, "kernel_typo.cl:2:13: error: a kernel must be");
  const char *const heads[] = {"kernel void f;",
                               "kernel void f",
                               "kernel int *(*f)(int);",
                               "typedef kernel void f(int);",
                               "struct s { kernel int x; };",
                               "void f(kernel int x) {}",
                               "void f() { kernel int x; }"};
  for (size_t i = 0; i < COUNT(heads); i++) {
    FAILS(refusal(heads[i], LIST("-x", "cl")), COMPILE, "source.cu:1:");
    FAILS(refusal(heads[i], LIST("-x", "clcpp")), COMPILE, "source.cu:1:");
  }
}

TEST(refusals_of_a_broken_template_when_it_is_used) {
  const char *templates = "namespace n {}\n"
                          "template <class T> __device__ int f(T) { return n::missing; }\n"
                          "template <class T> struct S { __device__ S() : absent(1) {} };\n"
                          "template <class T> __device__ constexpr auto g(T) { return n::later; }\n"
                          "namespace n { const int later = 1; }\n";
  CHECK_TEXT(cudajit_program_log(compile(templates, NULL)), "");
  const char *const uses[][2] = {{"*o = f(1);", "2:52: error: no member named 'missing'"},
                                 {"S<int> s;", "3:48: error: member initializer 'absent'"},
                                 {"decltype(g(1)) x;", "4:63: error: no member named 'later'"}};
  write_scratch("templates.h", templates);
  for (size_t i = 0; i < COUNT(uses); i++) {
    const char *kernel = format("__global__ void k(int *o) { %s }", uses[i][0]);
    FAILS(refusal(format("%s%s", templates, kernel), NULL), COMPILE, uses[i][1]);
    FAILS(refusal(format("#include <templates.h>\n%s", kernel), LIST("--pch", "-I", scratch(""))),
          COMPILE, uses[i][1]);
  }
}

TEST(refusals_of_errors_that_reach_past_a_template) {
  const char *const sources[][2] = {
      {"template <class T> void f() {\n#error stop\n}", "2:2: error: stop"},
      {"template <class T> void f() { if (1) {\n}\n__global__ void k() {}", "error"},
      {"template <class T> struct B { T::x y; };\ntemplate <class T> void f() { B<int> b; }"
       "void g() { f<int>(); }",
       "1:31: error"},
      {"struct L;\ntemplate <class T> void f(L l) {} template void f<int>(L);", "2:29: error"}};
  for (size_t i = 0; i < COUNT(sources); i++)
    FAILS(refusal(sources[i][0], NULL), COMPILE, sources[i][1]);
}

TEST(refusals_of_static_variables_that_threads_would_initialise) {
  const char *function = "__device__ int first(int *o) {\nstatic int x = *o; return x; }\n";
  compile(function, NULL);
  FAILS(refusal(format("%s__global__ void k(int *o) { *o = first(o); }", function), NULL), COMPILE,
        "source.cu:2:1: error: dynamic initialization");
  compile("struct E { int v; __device__ E() {} };"
          "__global__ void k(int *o) { static E e; static const int t[] = {1, 2}; e.v += t[*o]; }",
          NULL);
  const char *table = "\n__global__ void k(int *o) { __shared__ int a[4], b[4];"
                      "static int *t[2] = {a, b}; t[*o]++; *o = *t[o[1]]; }";
  FAILS(refusal(table, NULL), COMPILE, "source.cu:2:67: error: the static variable");
  FAILS(refusal(table, LIST("-arch=" CPU_TARGET)), COMPILE, "address of a __shared__");
}

TEST(refusals_of_names_that_ptx_reserves) {
  FAILS(refusal("__device__ int func_retval0;", LIST("-G")), COMPILE, "is reserved in PTX");
  FAILS(refusal("\n__device__ int WARP_SZ;", NULL), COMPILE, "source.cu:2:16: error: 'WARP_SZ'");
}

TEST(refusals_of_parameters_that_ptx_lacks) {
  FAILS(refusal("struct Z { int a[0]; };\n__global__ void k(Z z) {}",
                LIST("--host-abi=" OWN_LINUX_ABI)),
        COMPILE, "source.cu:2:17: error: PTX cannot pass");
  FAILS(refusal("__global__ void k(_BitInt(4) z) {}", NULL), COMPILE, "PTX cannot pass");
}

TEST(refusals_of_narrow_local_addresses_on_the_cpu) {
  FAILS(
      refusal("__global__ void k(int *o) { int a[4] = {}; unsigned at = __cvta_generic_to_local(a);"
              "\n*o = *(int *)__cvta_local_to_generic(at + o[1]); }",
              LIST("-arch=" CPU_TARGET)),
      COMPILE, "a 32-bit address");
}

// The limits are those that ptxas 13.0 gives in its error messages.
static void check_limit(const char *pattern, unsigned most, const char *target, const char *error) {
  const char *option = format("-arch=%s", target);
  compile(format("#define N %u\n%s", most, pattern), LIST(option));
  FAILS(refusal(format("#define N %u\n%s", most + 1, pattern), LIST(option)), COMPILE, error);
}

TEST(refusals_past_the_limits_of_a_gpu) {
  const char *parameters =
      "struct S { char c[N]; };\n__global__ void k(char *o, S s) { *o = s.c[*o]; }";
  check_limit(parameters, 32764 - 8, "sm_75",
              "source.cu:3:17: error: kernel 'k(char*, S)' has 32765");
  check_limit(parameters, 4352 - 8, "sm_90+ptx80", "PTX 8.1 or later");
  check_limit(parameters, 4352 - 8, "sm_60", "bytes of parameters");

  const char *shared =
      "__device__ __noinline__ char f(int i) { __shared__ char a[N]; return a[i]++; }\n"
      "__global__ void k(int *o) { __shared__ char b[100]; *o = f(*o) + b[o[1]]++; }\n"
      "__global__ void apart(int *o) { __shared__ char c[40000]; *o = c[*o]++; }";
  check_limit(shared, 49152 - 100, "sm_90", "source.cu:3:17: error: kernel 'k(int*)' has 49153");
  check_limit(shared, 232448 - 100, "sm_90a", "static shared memory");
  check_limit(shared, 101376 - 100, "sm_120a", "static shared memory");

  const char *constant =
      "__constant__ char a[N];\n__constant__ int b[4];\nconst char own[70000] = {1};"
      "__global__ void k(int *o) { *o = own[*o]; }";
  check_limit(constant, 65536 - 16, "sm_75", "source.cu:3:18: error: 'b' does not fit");
}
