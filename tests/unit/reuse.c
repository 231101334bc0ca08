// The top of a source is precompiled unasked. Each compile here is compared with one under
// --no-pch, which parses everything.
#include "test.h"

#include <pthread.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *library; // the text of lib.h
static const char *name = "main.cu";
static cudajit_cache *cache;
static pthread_t caller;
static bool parsed;

// Clang asks for a header on a thread of its own. The caller's thread asks only to check that a
// precompiled header is still valid.
static int supply(void *context, const char *wanted, const char **text, size_t *size) {
  (void)context;
  if (strcmp(wanted, "lib.h") != 0) return 0;
  parsed |= !pthread_equal(pthread_self(), caller);
  *text = library, *size = 0;
  return 1;
}

// Small headers are not worth precompiling, so a comment makes this one large.
static void set_library(const char *text) { library = format("%s\n//%200000s\n", text, ""); }

static cudajit_program *last;

// Returns whether lib.h was used without being parsed.
static bool reuses(const char *source, const char *const *options) {
  const char *all[8] = {"--no-pch"};
  for (size_t i = 0; options && options[i]; i++) all[i + 1] = options[i];
  cudajit_compile_desc desc = {.source = source, .name = name, .include = supply};
  cudajit_program *expected;
  caller = pthread_self();
  OK(try_compile(desc, all, &expected));
  parsed = false;
  desc.cache = cache;
  OK(try_compile(desc, all + 1, &last));
  CHECK_TEXT(cudajit_program_ptx(last, NULL), cudajit_program_ptx(expected, NULL));
  CHECK_TEXT(cudajit_program_log(last), cudajit_program_log(expected));
  CHECK(same_programs(last, expected));
  return !parsed;
}

static const char *storing(const char *top, int number) {
  return format("%s\n__global__ void k%d(int *p) { *p = value(); }", top, number);
}

// After two compiles, a third must use the precompiled header.
static void learn(const char *source, const char *const *options) {
  for (int i = 0; i < 2; i++) reuses(source, options);
  CHECK(reuses(source, options));
}

#define LIB "#include <lib.h>\n"

TEST(reuse_begins_with_the_third_compile_and_follows_changes) {
  set_library("int value() { return 4321; }");
  for (int i = 0; i < 4; i++) CHECK_EQUAL(reuses(storing(LIB, i), NULL), i >= 2);
  set_library("int value() { return 4322; }");
  CHECK(!reuses(storing(LIB, 0), NULL));
  CHECK(reuses(storing(LIB, 1), NULL));
  CHECK_CONTAINS(cudajit_program_ptx(last, NULL), "4322");
  CHECK(!reuses(storing(LIB, 1), LIST("-arch=sm_90")));
}

TEST(reuse_parses_large_headers_again_for_a_longer_top_only_once_that_pays) {
  const char *many = "int value() { return 1; }\n";
  for (int i = 0; i < 400; i++)
    many = format("%sinline int f%d(int x) { return x * x + %d * x - x / 3; }\n", many, i, i);
  set_library(many);
  learn(storing(LIB, 0), NULL);
  const char *longer = format(LIB "int own() { return 2; %13000s}", "");
  int times = 0;
  while (times < 50 && reuses(storing(longer, times), NULL)) times++;
  CHECK(times > 2 && times < 50);
  CHECK(reuses(storing(longer, 0), NULL));
}

TEST(reuse_ignores_names_comments_and_macros_that_the_headers_do_not_use) {
  set_library("int value() { return USED; }\n#define LATE SPARE");
  learn(storing("#define SPARE 1\n" LIB, 0), LIST("-DUSED=7", "-DOTHER=1"));
  name = "some/other folder/b.cu";
  CHECK(reuses("\xef\xbb\xbf/* a\r\n comment */\r\n#pragma once\r\n#line 7\r\n#define NEW 20\r\n"
               "#define SPARE 300\r\n#include <lib.h>\r\n#ifdef OTHER\r\n#error\r\n#endif\r\n"
               "__global__ void k(int *p) { *p = value() + NEW + LATE + FLAG + __LINE__; }",
               LIST("-DFLAG=4000", "-DUSED=7")));
  CHECK_CONTAINS(cudajit_program_ptx(last, NULL), "4340");
  CHECK(!reuses(storing(LIB, 0), LIST("-DUSED=8")));
  CHECK(!reuses(storing("#define USED 9\n" LIB, 0), NULL));
}

TEST(reuse_sees_every_way_in_which_a_header_looks_at_a_macro) {
  static const char *const tests[] = {"#ifdef M_1", "#if defined(M_1)", "#if M_1",
                                      "#if JOIN(M_, 1)", "#if 0\n#elifdef M_1"};
  for (size_t i = 0; i < COUNT(tests); i++) {
    set_library(format("#define JOIN(a, b) a##b\n%s\nint value() { return 1111; }\n"
                       "#else\nint value() { return 2222; }\n#endif",
                       tests[i]));
    const char *option = format("-std=c++%s", i % 2 ? "17" : "20");
    const char *top = i % 2 ? "#define M_1 1\n" LIB : LIB;
    reuses(storing(top, 0), LIST(option, "--pch", "-w"));
    reuses(storing(top, 0), LIST(option, "--pch", "-w"));
    reuses(storing(i % 2 ? LIB : "#define M_1 1\n" LIB, 0), LIST(option, "--pch", "-w"));
    CHECK_CONTAINS(cudajit_program_ptx(last, NULL), i % 2 ? "2222" : "1111");
  }
  set_library("#undef GONE\nint value() { return 0; }");
  learn(storing("#define GONE\n" LIB "#ifdef GONE\n#error\n#endif", 0), NULL);
}

TEST(reuse_takes_the_common_part_of_a_conditional) {
  set_library("#define TAKEN 0\nint value() { return 4321; }");
  const char *start = "#ifndef TAKEN\n#if 0\n#endif\n" LIB;
  static const char *const more[] = {"cuda_fp16.h", "stdint.h", "float.h"};
  for (int i = 0; i < 3; i++)
    CHECK_EQUAL(
        reuses(storing(format("%s#include <%s>\n#else\n#error\n#endif", start, more[i]), i), NULL),
        i == 2);
  learn(storing("#if 0\n#include <absent.h>\n#else\n" LIB "#endif", 0), NULL);
}

TEST(reuse_keeps_the_places_in_warnings_and_line_information) {
  set_library("template <class T> T value() { T(1) + T(2); return DIVIDE(1); }");
  const char *top =
      "#define DIVIDE(x) (x / T(0))\n" LIB "typedef int I;\n#include <lib.h> // again\n";
  library = format("#pragma once\n%s", library);
  const char *rest = "__global__ void k(I *p) { *p = value<I>(); }";
  learn(format("%s%s", top, rest), LIST("-lineinfo"));
  name = "other.cu";
  CHECK(reuses(format("\n\n// moved\n%s\n%s", top, rest), LIST("-lineinfo")));
  CHECK_CONTAINS(cudajit_program_log(last), "In file included from other.cu:5");

  const char *asserts = LIB "int f(int x) { assert(x); return __LINE__; }\n#include <lib.h>\n"
                            "__global__ void k(int *p) { *p = f(*p); }";
  learn(asserts, NULL);
  name = "third.cu";
  reuses(asserts, NULL);
  reuses(format("\n%s", asserts), NULL);
}

// Returns a source whose top has much code, and ends with lib.h.
static const char *after_code(const char *before, const char *function, const char *kernel) {
  return format(
      "%s#define KERNEL extern \"C\" __global__\n%s //%30000s\nint one() { return 1; }\n" LIB
      "KERNEL void %s(int *p) { *p = f(*p) + value(); }\n",
      before, function, "", kernel);
}

TEST(reuse_lets_code_move_to_other_lines) {
  set_library("int value() { return 4321; }");
  const char *function = "__noinline__ int f(int x) {\n  return x / 7;\n}";
  learn(after_code("", function, "a"), LIST("-lineinfo"));
  name = "other.cu";
  CHECK(reuses(after_code("#define SPARE 1\n\n", function, "b"), LIST("-lineinfo")));
}

TEST(reuse_notices_code_that_asks_for_its_place) {
  static const char *const places[] = {"__LINE__",
                                       "__builtin_LINE()",
                                       "sizeof __FILE__",
                                       "sizeof __FILE_NAME__",
                                       "__builtin_FILE()[0]",
                                       "length([] {})"};
  set_library("int value() { return 0; }");
  for (size_t i = 0; i < COUNT(places); i++) {
    const char *length =
        "template <class T> constexpr int length(T) { return sizeof __PRETTY_FUNCTION__; }\n";
    const char *function = format("%sint f(int x) { constexpr int n = %s; return x * n; }",
                                  i + 1 == COUNT(places) ? length : "", places[i]);
    const char *const *options = LIST("--pch", format("-DROUND(x)=%zu", i));
    name = "a.cu";
    reuses(after_code("", function, "k"), options);
    CHECK(reuses(after_code("", function, "k"), options));
    const char *first = cudajit_program_ptx(last, NULL);
    name = "longer.cu";
    reuses(after_code("\n\n\n\n\n\n\n\n\n\n", function, "k"), options);
    CHECK(strcmp(cudajit_program_ptx(last, NULL), first) != 0);
  }
}

TEST(reuse_leaves_out_a_small_header_so_that_more_sources_fit) {
  set_library("int value() { return 4321; }");
  write_scratch("small.h", "typedef int small;\n");
  const char *const *options = LIST(format("-I%s", scratch("")));
  learn(storing(LIB "#include <small.h>\n", 0), options);
  CHECK(reuses(storing(LIB, 1), options));
}

TEST(reuse_counts_only_the_headers_of_the_top) {
  write_scratch("large.h", format("//%200000s\n", ""));
  library = "int value() { return 4321; }";
  const char *source = format("%s\n#include <large.h>\n", storing(LIB, 0));
  for (int i = 0; i < 4; i++) CHECK(!reuses(source, LIST(format("-I%s", scratch("")))));
}

TEST(reuse_looks_beside_each_source) {
  set_library("");
  CHECK(!mkdir(scratch("a"), 0700) && !mkdir(scratch("b"), 0700) && !mkdir(scratch("far"), 0700));
  write_scratch("far/v.h", "int value() { return 1111; }");
  const char *source = storing(LIB "#include \"v.h\"", 0);
  name = scratch("a/main.cu");
  learn(source, LIST("-I", scratch("far")));
  name = scratch("b/main.cu");
  CHECK(reuses(source, LIST("-I", scratch("far"))));
  write_scratch("b/v.h", "int value() { return 2222; }");
  learn(source, LIST("-I", scratch("far")));
  CHECK_CONTAINS(cudajit_program_ptx(last, NULL), "2222");
}

TEST(reuse_lets_the_rest_change_what_a_template_means) {
  set_library("struct S {}; template <class T> int pick(T) { return 1111; }\n"
              "template <class T> struct Trait { enum { number = 1111 }; };\n"
              "template <class T> int call(T t) { return pick(t) + Trait<T *>::number; }\n"
              "inline int value() { return call(S()); }");
  learn(storing(LIB, 0), NULL);
  reuses(storing(LIB "int pick(S) { return 2222; }", 0), NULL);
  CHECK_CONTAINS(cudajit_program_ptx(last, NULL), "3333");
  CHECK(reuses(storing(LIB "template <class T> struct Trait<T *> { enum { number = 4444 }; };", 0),
               NULL));
  CHECK_CONTAINS(cudajit_program_ptx(last, NULL), "5555");
}

TEST(reuse_lets_the_rest_define_what_the_top_uses) {
  static const char *const pairs[][2] = {
      {"template <class T> T f(); inline int value() { return f<int>(); }",
       "template <class T> T f() { return 4321; }"},
      {"template <class T> struct S { T f(); }; inline int value() { return S<int>().f(); }",
       "template <class T> T S<T>::f() { return 4321; }"},
      {"template <class T> struct S { static const T v; }; inline int value() { return S<int>::v; "
       "}",
       "template <class T> const T S<T>::v = 4321;"},
      {"inline int value() { return umin(1, 2); }",
       "unsigned umin(unsigned, unsigned) { return 4321; }"}};
  for (size_t i = 0; i < COUNT(pairs); i++) {
    set_library(pairs[i][0]);
    reuses(storing(format(LIB "__global__ void first() {}\n%s", pairs[i][1]), 0),
           LIST("--pch", "--nvrtc=13", "-default-device"));
    CHECK_CONTAINS(cudajit_program_ptx(last, NULL), "4321");
  }
}

TEST(reuse_serves_templates_that_lack_a_keyword) {
  set_library("struct S { typedef int I; template <int N> int get(I i) { return N + i; } };\n"
              "struct Late; template <class T> int size() { return sizeof(Late); }\n"
              "template <class T> int f(T t) { int i = t.get<4000>(T::I(0)); return min(i, 9999) + "
              "size<T>(); }");
  learn(LIB "__global__ void k(int *p) { *p = f(S()); } struct Late { char c[321]; };", NULL);
  CHECK_CONTAINS(cudajit_program_ptx(last, NULL), "4321");
}

TEST(reuse_keeps_the_order_of_kernels_and_variables) {
  set_library(
      "__device__ int a; namespace n { __global__ void b() {} __device__ int c; }\n"
      "template <int> __global__ void d() {} __global__ void e() {}\n"
      "namespace n { static __device__ int f; } template __global__ void d<1>();\n"
      "int value() { static const int t[] = {1, 2}, u[] = {3, 4}; return t[a] + u[n::c]; }");
  learn(storing(LIB, 0), NULL);
  learn(storing(LIB, 0), LIST("-dc"));
}

TEST(reuse_leaves_no_pragma_of_a_header_behind) {
  static const char *const pairs[][2] = {
      {"#define V 1\n#pragma push_macro(\"V\")\n#undef V", "#pragma pop_macro(\"V\")\nint v = V;"},
      {"#pragma pack(push, 1)",
       "struct S { char c; int i; }; static_assert(sizeof(S) == 5);\n#pragma pack(pop)"},
      {"#pragma nv_diag_suppress 174", "void f(int x) { x + 1; }"},
      {"const char *base = __BASE_FILE__;", "__device__ int v = sizeof __BASE_FILE__;"}};
  for (size_t i = 0; i < COUNT(pairs); i++) {
    set_library(pairs[i][0]);
    for (int round = 0; round < 2; round++) {
      name = round ? "a.cu" : "longer.cu";
      reuses(format(LIB "__global__ void k() {}\n%s", pairs[i][1]),
             LIST("--pch", "-default-device"));
    }
  }
}

TEST(reuse_finds_supplied_headers_again_as_nvrtc_names_them) {
  const cudajit_header headers[] = {{"a.h", "#pragma once\n#define A 4000\nint a;"},
                                    {"b.h", "#pragma once\n#define B 0321\nint b;"}};
  for (int i = 0; i < 2; i++) {
    cudajit_compile_desc desc = {
        .source = "#include <b.h>\n__global__ void j() {}\n#include <a.h>\n#include <b.h>\n"
                  "__global__ void k(int *p) { *p = A + B; }",
        .headers = headers,
        .header_count = COUNT(headers)};
    OK(try_compile(desc, LIST("--pch", "--nvrtc=13", "-default-device"), &last));
    CHECK_CONTAINS(cudajit_program_ptx(last, NULL), "4209");
  }
}

static void in_new_process(int number, bool expected) {
  pid_t child = fork();
  if (!child) {
    OK(cudajit_cache_open(&(cudajit_cache_desc){.folder = scratch("cache")}, &cache));
    CHECK_EQUAL(reuses(storing(LIB, number), NULL), expected);
    cudajit_cache_stats stats = {.struct_size = sizeof stats};
    OK(cudajit_cache_statistics(cache, &stats));
    CHECK(stats.hits == 0 && stats.misses == 1 && stats.stores == 1);
    _exit(0);
  }
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

TEST(reuse_reaches_a_new_process_through_the_cache) {
  set_library("int value() { return 4321; }");
  in_new_process(0, false);
  in_new_process(1, true);
  set_library("int value() { return 4322; }");
  in_new_process(2, false);
  in_new_process(3, true);
  // NOLINTNEXTLINE(bugprone-command-processor)
  CHECK(system(format("for f in '%s'/*; do printf damage | dd of=\"$f\" bs=1 seek=60 conv=notrunc "
                      "status=none; done",
                      scratch("cache"))) == 0);
  in_new_process(4, false);
}

static void *get_nothing(void *calls, const char *key, size_t *size) {
  (void)key, *size = 0, ++*(int *)calls;
  return NULL;
}

static int put_program(void *calls, const char *key, const void *bytes, size_t size) {
  (void)key, (void)bytes, ++*(int *)calls;
  return size < 10000;
}

TEST(reuse_keeps_headers_out_of_the_hosts_store) {
  set_library("int value() { return 4321; }");
  int calls = 0;
  OK(cudajit_cache_open(
      &(cudajit_cache_desc){.get = get_nothing, .put = put_program, .context = &calls}, &cache));
  learn(storing(LIB, 0), NULL);
  CHECK_EQUAL(calls, 6);
}
