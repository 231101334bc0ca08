// Plain C and C++.
#include "test.h"

#include <math.h>

static cudajit_program *plain(const char *name, const char *source, const char *const *names) {
  cudajit_program *program;
  OK(try_compile((cudajit_compile_desc){.source = source,
                                        .name = name,
                                        .target = "cpu",
                                        .name_expressions = names,
                                        .name_expression_count = list_length(names)},
                 NULL, &program));
  return program;
}

static cudajit_library *loaded(cudajit_program *program, const cudajit_symbol *symbols,
                               size_t count) {
  cudajit_library *library;
  OK(cudajit_library_load(program, symbols, count, &library));
  cudajit_program_release(program);
  return library;
}

static cudajit_function function_of(cudajit_library *library, const char *name) {
  cudajit_function function;
  OK(cudajit_library_function(library, name, &function));
  return function;
}

TEST(plain_c_calls_the_c_library) {
  cudajit_library *library = loaded(
      plain("a.c",
            "#include <math.h>\n#include <stdint.h>\n#include <stdio.h>\n#include <string.h>\n"
            "int calls; static int hidden(int class) { return class; }"
            "double f(double x, size_t n) { char text[16]; memcpy(text, \"value\", n); calls += "
            "hidden(1);"
            "  printf(\"%s %.1f %d\\n\", text, x, (int)(((__int128)n << 80) / (int64_t)x >> 78)); "
            "return sin(x) + powf(x, 1.5f); }",
            NULL),
      NULL, 0);
  start_capture(stdout);
  double got = ((double (*)(double, size_t))function_of(library, "f"))(2, 6);
  CHECK_TEXT(end_capture(stdout), "value 2.0 12\n");
  CHECK(fabs(got - (sin(2) + sqrt(8))) < 1e-6);
  void *calls;
  size_t size;
  OK(cudajit_library_variable(library, "calls", &calls, &size));
  CHECK(size == sizeof(int) && *(int *)calls == 1);
  cudajit_function function;
  FAILS(cudajit_library_function(library, "hidden", &function), NOT_FOUND, "no function");
}

static char events[16];
static void note(char event) { events[strlen(events)] = event; }

TEST(plain_code_takes_the_hosts_names_and_runs_its_constructors) {
  static const int table[] = {10, 20, 30};
  const cudajit_symbol symbols[] = {{"note", .function = (cudajit_function)note},
                                    {"table", .data = table}};
  cudajit_library *library =
      loaded(plain("a.cpp",
                   "extern \"C\" { void note(char); extern const int table[]; }"
                   "struct S { char c; S(char c) : c(c) { note(c); } ~S() { note(c - 32); } } "
                   "a('a'), b('b');"
                   "__attribute__((constructor(200))) static void early() { note('0'); }"
                   "__attribute__((destructor)) static void late() { note('9'); }"
                   "namespace n { int at(int i) { static S c('c'); return table[i]; } }",
                   NULL),
             symbols, COUNT(symbols));
  CHECK_TEXT(events, "0ab");
  for (int i = 0; i < 3; i++)
    CHECK_EQUAL(((int (*)(int))function_of(library, "n::at"))(i), table[i]);
  cudajit_library_release(library);
  CHECK_TEXT(events, "0abcCBA9");
}

TEST(plain_cxx_has_templates_classes_and_the_standard_headers) {
  cudajit_library *library = loaded(
      plain("a.cc",
            "#include <algorithm>\n#include <cmath>\n#include <cstdio>\n#include <numeric>\n"
            "struct Shape { virtual double area() = 0; virtual ~Shape() = default; };"
            "struct Square : Shape { double side; Square(double s) : side(s) {} double area() "
            "override { return std::pow(side, 2); } };"
            "Shape *make(double side) { return new Square(side); }"
            "double take(Shape *shape) { double area = shape->area(); delete shape; return area; }"
            "template <class T> T lower_half(T *v, int n) { std::sort(v, v + n); return "
            "std::accumulate(v, v + n / 2, T()); }",
            LIST("lower_half<float>")),
      NULL, 0);
  void *shape = ((void *(*)(double))function_of(library, "make"))(3);
  CHECK(((double (*)(void *))function_of(library, "take"))(shape) == 9);
  CHECK(((float (*)(float *, int))function_of(library, "lower_half<float>"))(
            (float[]){9, 2, 7, 1.5F}, 4) == 3.5F);
}

TEST(plain_code_reports_what_it_cannot_do) {
  cudajit_library *library;
  FAILS(
      cudajit_library_load(plain("a.c", "int absent(void); int f(void) { return absent(); }", NULL),
                           NULL, 0, &library),
      NOT_FOUND, "'absent'");
  FAILS(cudajit_library_load(compile("", NULL), NULL, 0, &library), TARGET, "target cpu");
  FAILS(cudajit_library_load(compile("__global__ void k() {}", LIST("-arch=" CPU_TARGET)), NULL, 0,
                             &library),
        INVALID_ARGUMENT, "has kernels");
  FAILS(refusal("int x;", LIST("-x", "c")), TARGET, "need the target cpu");
  FAILS(refusal("_Thread_local int x;", LIST("-arch=cpu", "-x", "c")), COMPILE, "thread-local");
  FAILS(refusal("void f() { throw 1; }", LIST("-arch=cpu", "-x", "c++")), COMPILE, "exceptions");
  FAILS(refusal("void f(void) { __asm__(\"nonsense\"); }", LIST("-arch=cpu", "-x", "c")), COMPILE,
        "nonsense");
}

TEST(plain_code_for_the_oldest_processors_converts_halves) {
  cudajit_library *library =
      loaded(compile("float f(float x, double y) { volatile _Float16 a = x, b = y; return a + b; }",
                     LIST("-arch=" OLDEST_CPU_TARGET, "-x", "c")),
             NULL, 0);
  CHECK(((float (*)(float, double))function_of(library, "f"))(2049, 0x1.8p-24) == 2048);
  CHECK(((float (*)(float, double))function_of(library, "f"))(0x1p-24F, 0x1.8p-24) == 0x3p-24F);
}
