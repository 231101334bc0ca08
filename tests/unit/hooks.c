// One test for each function of Clang's that impl/bridge/clang/hooks/ intercepts, named after its
// wrapper. ../hooks.py checks that each test fails when its hook is switched off.
#include "device.h"

// Runs the statements in one thread on the CPU. `zero` is a value that the compiler cannot know.
static unsigned result_of(const char *declarations, const char *statements) {
  on_cpu = true;
  cudajit_module *module =
      load_source(format("%s\n__global__ void k(unsigned *out, unsigned zero) { %s }", declarations,
                         statements),
                  NULL, NULL);
  void *out = poisoned(sizeof(unsigned));
  OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1), ARGS(POINTER(out), cudajit_arg_u32(0))));
  return *(unsigned *)from_device(out, sizeof(unsigned));
}

// For device code the hook has already acted when the prelude was baked. Host code has no prelude.
TEST(hook_allocation_functions) {
  compile("#include <new>\nint main() { delete new int; }",
          LIST("-arch=opencl", "--host-code=true"));
}

TEST(hook_assembly) {
  CHECK_CONTAINS(
      ptx_of("__global__ void k(int *p) { asm(\"mov.u32 %0, %laneid;\" : \"=r\"(*p)); }", NULL),
      ", %laneid;");
}

TEST(hook_attributed_statement) {
  compile("__global__ void k(int *p) {\n#pragma unroll\n  *p = 0;\n}", NULL);
}

TEST(hook_declaration_attributes) {
  compile("extern __shared__ int one; __global__ void k(int *p) { *p = one; }", NULL);
}

TEST(hook_attribute_list) {
  FAILS(refusal("struct __attribute__((device_kernel)) S { int x; };", LIST("--language=cl")),
        COMPILE, "a kernel must be a function");
}

TEST(hook_initializer_check) {
  compile("struct S { int x = 1; }; __global__ void k(int *p) { __shared__ S s; *p = s.x; }", NULL);
}

TEST(hook_execution_space) {
  compile("template <class T> __global__ void k(T *) {} template __global__ void k(int *);", NULL);
}

TEST(hook_overriding) {
  compile("#include <exception>\nstruct Own : std::exception { const char *what() const noexcept "
          "override; };",
          LIST("--host-code=true"));
}

TEST(hook_emission_status) {
  compile("#include <fstream>\nint main() { return !std::ifstream(\"name\"); }",
          LIST("--host-code=true"));
}

TEST(hook_static_symbol) {
  cudajit_program *part = compile("static __device__ int x; __global__ void j(int *p) { *p = x; }"
                                  "__host__ __device__ int between() { return x; }"
                                  "__global__ void k(int *p) { *p = x; }",
                                  LIST("-dc"));
  cudajit_program *linked;
  OK(cudajit_link(&part, 1, &linked));
}

TEST(hook_integer_constant) {
  compile("struct S { int first, second; }; static_assert(!&((S *)0)->first, \"\");", NULL);
}

TEST(hook_kernel_launch) {
  FAILS(refusal("__global__ void a() {} __global__ void b() { a<<<1, 1>>>(); }", NULL), COMPILE,
        "dynamic parallelism");
}

TEST(hook_jump_check) {
  compile("__global__ void k(int *p) { if (*p) goto end; int x = 1; *p = x; end:; }", NULL);
}

TEST(hook_constraint_string) {
  compile("__global__ void k(int *p) { asm(\"\" : : \"r\"(p[0]) \"r\"(p[1])); }", NULL);
}

TEST(hook_space_of_function) {
  compile("template <class T> __host__ __device__ void f(T) {} template <> void f(int) {}", NULL);
}

TEST(hook_space_of_instantiation) {
  compile("template <class T> __host__ __device__ void f(T) {} template void f(int);", NULL);
}

TEST(hook_local_numbering) {
  cudajit_program *program =
      compile(read_file("cases/nvrtc-accepts/two_static_locals.cu", NULL), LIST("-default-device"));
  CHECK_CONTAINS(cudajit_program_ptx(program, NULL), "E5table_0"); // as the Itanium ABI has it
  CHECK_EQUAL(result_of("template <class T> T f(T);\n"
                        "template <> unsigned f(unsigned i) {\n"
                        "  if (i) { static const int table[] = {1, 2}; return table[i]; }\n"
                        "  static const int table[] = {3, 4};\n"
                        "  return table[i];\n"
                        "}",
                        "*out = f(zero) + 10 * f(zero + 1);"),
              23);
}

TEST(hook_variable_instantiation) {
  cudajit_program *program = compile("template <class T> struct S { static const T v; };\n"
                                     "__global__ void k(int *p) { *p = S<int>::v; }\n"
                                     "template <class T> const T S<T>::v = 4321;",
                                     LIST("-default-device"));
  CHECK_CONTAINS(cudajit_program_ptx(program, NULL), "4321");
}

TEST(hook_call_check) {
  start_capture(stdout);
  result_of("struct Pair { int a, b; };", "printf(\"%d %d %d %d\", 1, Pair{2, 3}, 4);");
  CHECK_TEXT(end_capture(stdout), "1 2 3 4");
}

TEST(hook_header_search) {
  cudajit_program *program;
  OK(try_compile((cudajit_compile_desc){.source = "#include \"a.h\"",
                                        .headers = &(cudajit_header){"a.h", "", 0},
                                        .header_count = 1},
                 LIST("--nvrtc=13"), &program));
}

// The call in `early` comes before the definition, and NVRTC gives it the user's function too.
TEST(hook_overload_check) {
  CHECK_EQUAL(result_of("template <int> int early(int x) { return min(x, 1) + __popc(7); }\n"
                        "__device__ int earlier(int x) { return min(x, 1); }\n"
                        "static __device__ int min(int, int) { return 10; }\n"
                        "__device__ int __popc(unsigned) { return 200; }",
                        "*out = min(int(zero), 1) + early<0>(zero) + earlier(zero);"),
              230);
}

TEST(hook_parsed_operator) { CHECK_EQUAL(result_of("", "*out = (out > 0) + 2 * (0 >= out);"), 1); }

TEST(hook_instantiated_operator) {
  CHECK_EQUAL(result_of("template <class T> bool f(T p) { return p > 0; }", "*out = f(out);"), 1);
}

TEST(hook_type_argument) { compile("template <class...> struct S {}; S<S<int,>> s;", NULL); }

TEST(hook_value_argument) { compile("template <int...> struct S {}; S<1, 2,> s;", NULL); }

TEST(hook_function_code) {
  const char *ptx = ptx_of("struct Row { float at[64]; };\n"
                           "__global__ void k(Row *rows, int i) {\n"
                           "  __shared__ float kept[64];\n"
                           "  *(float4 *)&kept[i] = *reinterpret_cast<float4 *>(rows[1].at);\n"
                           "  __syncthreads();\n"
                           "  Row &row = *rows;\n"
                           "  reinterpret_cast<float4 &>(row.at[i]) = (float4 &)kept[2 * i];\n"
                           "}",
                           NULL);
  CHECK(strstr(ptx, "st.shared.v") && strstr(ptx, "ld.shared.v") && strstr(ptx, "st.global.v"));
  CHECK(!strstr(ptx, ".shared.b32") && !strstr(ptx, ".global.b32"));
  CHECK_CONTAINS(ptx, ".shared .align 16");
}

// ---- unroll_pragmas.cpp

static const char *loop_after(const char *pragma) {
  return ptx_of(format("__global__ void k(int *p, int n) {\n%s\n"
                       "  for (int i = 0; i < n; i++) p[i] *= i;\n}",
                       pragma),
                NULL);
}

TEST(hook_unroll_count) { loop_after("#pragma unroll 2 - 3"); }

// The low 32 bits of the first count are 3.
TEST(hook_loop_start) {
  CHECK_TEXT(loop_after("#pragma unroll 0x100000003"), loop_after(""));
  CHECK_TEXT(loop_after("#pragma unroll 2 - 3"), loop_after(""));
  CHECK_TEXT(loop_after("#pragma unroll 100000"), loop_after("#pragma unroll"));
}

// ---- missing_keywords.cpp

static void compile_body(const char *statement) {
  compile(format("struct S {\n"
                 "  using Number = int;\n"
                 "  template <int> void method(int) {}\n"
                 "  template <int> struct Inner { Inner(int) {} };\n"
                 "};\n"
                 "template <class T> void f(T s) { %s; } void g() { f(S()); }",
                 statement),
          NULL);
}

TEST(hook_qualified_name) { compile_body("(void)T::Number(1)"); }

TEST(hook_type_name) { compile_body("(void)T::Number(1)"); }

TEST(hook_member_name) { compile_body("s.method<1>(2)"); }

TEST(hook_template_name) { compile_body("s.method<1>(2)"); }

TEST(hook_template_type) { compile_body("(void)(T::Inner<1>(2))"); }

// ---- late_bodies.cpp

TEST(hook_may_delay) {
  compile("struct S; template <class T> constexpr int f() { return S().x; } struct S { int x; };"
          "int g() { return f<int>(); }",
          NULL);
}

TEST(hook_method_definition) {
  compile(
      "struct S; template <class T> struct U { int f() { return S().x; } }; struct S { int x; };"
      "int g() { return U<int>().f(); }",
      NULL);
}

// The second function is never used, so its error appears only if its body is parsed.
static const char half_header[] = "__device__ int used() { return 7; }\n"
                                  "__device__ int unused() { return not_declared; }\n";

TEST(hook_function_definition) {
  write_scratch("cuda_fp16.hpp", half_header);
  compile("#include <cuda_fp16.hpp>", LIST("-I", scratch("")));
}

TEST(hook_end_of_source) {
  write_scratch("cuda_fp16.hpp", half_header);
  compile("#include <cuda_fp16.hpp>\n__global__ void k(int *p) { *p = used(); }",
          LIST("-I", scratch("")));
}

// ---- missing_functions.cpp

// The template is instantiated, so holding its errors back would not help.
TEST(hook_name_expression) {
  compile("namespace n {}\n"
          "template <class T> __device__ T f(T x) {\n"
          "  if constexpr (sizeof x > 8) return n::absent(x);\n"
          "  return x;\n"
          "}\n"
          "__global__ void k(int *p) { *p = f(1); }",
          NULL);
}

// ---- unused_templates.cpp

static const char broken_template[] = "template <class T> __device__ T f() { return absent; }";

TEST(hook_start_of_definition) { compile(broken_template, NULL); }

TEST(hook_diagnostic) { compile(broken_template, NULL); }

TEST(hook_start_of_body) {
  compile("template <class T> struct S { __device__ T f() { return absent; } };", NULL);
}

TEST(hook_end_of_body) {
  FAILS(refusal(format("%s __device__ int g() { return other; }", broken_template), NULL), COMPILE,
        "other");
}

// ---- constant_folding.cpp. PTX shifts every bit out if the amount is the width or more.

static const char mask[] = "__device__ constexpr unsigned mask(int n) { return (1u << n) - 1; }";

TEST(hook_not_constant) {
  CHECK_EQUAL(result_of(mask, "const unsigned all = mask(32); *out = all;"), ~0U);
}

TEST(hook_value_of_expression) {
  CHECK_EQUAL(result_of("", "*out = __builtin_popcount((1u << 32) - 1);"), 32);
}

TEST(hook_value_of_initializer) {
  CHECK_EQUAL(result_of(mask, "const unsigned all[] = {mask(32), 0}; *out = all[zero];"), ~0U);
}

TEST(hook_binary_constant) { CHECK_EQUAL(result_of("", "*out = (1u << 32) + 5;"), 5); }

// A conversion to a narrow type goes through 32 bits, and 300 is 44 modulo 256.
TEST(hook_to_integer) {
  CHECK_EQUAL(
      result_of("", "const unsigned char bytes[] = {(unsigned char)300.f, 0}; *out = bytes[zero];"),
      44);
}

// ---- variadic_structs.cpp

static const char variadic[] =
    "struct Mixed { char tag; double value; };\n"
    "#define READ va_list l; va_start(l, n); va_arg(l, int); got = va_arg(l, Mixed).value\n"
    "__device__ unsigned got;\n"
    "__device__ void function(int n, ...) { READ; }\n"
    "struct S {\n"
    "  S() = default;\n"
    "  __device__ S(int n, ...) { READ; }\n"
    "  __device__ void method(int n, ...) { READ; }\n"
    "};";

TEST(hook_function_call) {
  CHECK_EQUAL(result_of(variadic, "function(0, 0, Mixed{1, 9}); *out = got;"), 9);
}

TEST(hook_method_call) {
  CHECK_EQUAL(result_of(variadic, "S().method(0, 0, Mixed{1, 9}); *out = got;"), 9);
}

TEST(hook_constructor_call) {
  CHECK_EQUAL(result_of(variadic, "S(0, 0, Mixed{1, 9}); *out = got;"), 9);
}

// ---- early_instantiation.cpp

TEST(hook_argument_lookup) {
  write_scratch(
      "a.h", "struct S {}; template <class T> int pick(T) { return 1111; }\n"
             "template <class T> int call(T t) { return pick(t); } int f() { return call(S()); }");
  CHECK_CONTAINS(
      ptx_of("#include <a.h>\nint pick(S) { return 2222; } __global__ void k(int *p) { *p = f(); }",
             LIST("--pch", "-I", scratch(""))),
      "2222");
}

// ---- The hooks that only save time. Their tests must pass with and without them.

static const char convertible[] =
    "struct H { operator int() const { return 1; } operator float() const { return 2; } };\n"
    "struct W { W(H) {} }; struct D : H {};\n"
    "int operator+(H, H) { return 10; } int operator-(W, W) { return 20; }\n"
    "template <class T> struct Converts { static char f(int); static long f(...);\n"
    "  enum { size = sizeof(f(T())) }; };\n"
    "template <class T, int N = Converts<T>::size> int operator*(T, H) { return N; }\n"
    "struct One { operator int() const { return 7; } explicit operator float() const; };";

TEST(hook_overloaded_operator) {
  CHECK_EQUAL(result_of(convertible, "*out = (H() + H()) + (D() + H()) + (One() + One());"), 34);
}

TEST(hook_visible_conversions) { CHECK_EQUAL(result_of(convertible, "*out = H() * H();"), 1); }

// A copy of G takes its constructor from int only if the value is volatile, and so does one of M if
// the value is const.
static const char copied[] =
    "struct G { int v; G(int from) : v(from + 10) {}"
    "  operator int() const volatile { return v; } explicit operator float() const; };\n"
    "struct M { int v; M(int from) : v(from + 100) {} M(M &from) : v(from.v) {}"
    "  operator int() const { return v; } explicit operator float() const; };\n"
    "int take(G g) { return g.v; } int other(long n) { return n; } G same(G g) { return g; }";

TEST(hook_initialization) {
  CHECK_EQUAL(result_of(copied, "G a(1), b(a); volatile G c(2); G d(c); const M e(3); M f(e);"
                                "*out = b.v + d.v + f.v + same(a).v;"),
              11 + 22 + 203 + 11);
}

TEST(hook_copy_initialization) {
  CHECK_EQUAL(result_of(copied, "G a(1); *out = take(a) + other(a) + take(2);"), 34);
}

TEST(hook_parsed_name) {
  const char *chain = "int x = 1, y = 2;";
  for (int i = 1; i < 50; i++)
    chain = format("%s if (int x = %d; zero == x) *out = y; else", chain, i);
  CHECK_EQUAL(result_of("", format("%s { enum { y = 4000 }; *out = x + y; }", chain)), 4049);
}

// The seal removes the code behind these.
TEST(pragmas_cannot_reach_what_the_seal_removed) {
  compile("#pragma clang diagnostic warning \"-Weverything\"\n"
          "#pragma clang diagnostic warning \"-Wthread-safety\"\n"
          "#pragma clang diagnostic warning \"-Wunsafe-buffer-usage\"\n"
          "template <int N> __device__ int f(int *p) { return p[N]; }\n"
          "__global__ void k(int *p) { int n = *p; while (n--) p[n] = f<1>(p); }\n"
          "#pragma clang __debug dump k\n",
          LIST("-G"));
}
