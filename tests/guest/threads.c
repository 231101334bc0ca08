// Threads, stacks, memory and signals: how a compile behaves in someone else's process.
#include "test.h"

#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

static const char source[] =
    "template <class T> __device__ T f(T x) { return expf(x) / sqrtf(x) + N; }"
    "__global__ void k(float *x) { *x = f(*x) * x[1] + x[2]; }";

static const char *const variants[8][4] = {
    {"-DN=0", "-arch=sm_50", "-std=c++03"},  {"-DN=1", "-arch=sm_75", "-ftz=true"},
    {"-DN=2", "-arch=sm_80", "-fmad=false"}, {"-DN=3", "-arch=sm_90a", "--use_fast_math"},
    {"-DN=4", "-std=c++20", "-lineinfo"},    {"-DN=5", "-std=c++11", "-prec-div=false"},
    {"-DN=6", "-arch=sm_120", "--restrict"}, {"-DN=7", "-std=c++14", "-prec-sqrt=false"}};

typedef struct {
  const char *const *options;
  const char *ptx[4];
} worker;

static void *work(void *argument) {
  worker *own = argument;
  for (size_t i = 0; i < COUNT(own->ptx); i++) own->ptx[i] = ptx_of(source, own->options);
  return NULL;
}

// The threads compile first, so that they also race to start LLVM.
TEST(guest_threads_get_what_one_thread_gets) {
  pthread_t threads[COUNT(variants)];
  worker workers[COUNT(variants)];
  for (size_t i = 0; i < COUNT(variants); i++) {
    workers[i].options = variants[i];
    CHECK(pthread_create(&threads[i], NULL, work, &workers[i]) == 0);
  }
  for (size_t i = 0; i < COUNT(variants); i++) pthread_join(threads[i], NULL);
  for (size_t i = 0; i < COUNT(variants); i++) {
    const char *alone = ptx_of(source, variants[i]);
    for (size_t j = 0; j < COUNT(workers[i].ptx); j++) CHECK_TEXT(workers[i].ptx[j], alone);
    CHECK(i == 0 || strcmp(alone, workers[i - 1].ptx[0]) != 0);
  }
}

static void *compile_deep_templates(void *unused) {
  (void)unused;
  return (void *)ptx_of(
      "template <int N> struct Sum { static const int value = N + Sum<N - 1>::value; };"
      "template <> struct Sum<0> { static const int value = 0; };"
      "__global__ void k(int *out) { *out = Sum<1000>::value; }",
      NULL);
}

TEST(guest_deep_templates_compile_from_a_small_stack) {
  pthread_attr_t attributes;
  pthread_t thread;
  void *ptx;
  CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, 128 << 10));
  CHECK(!pthread_create(&thread, &attributes, compile_deep_templates, NULL));
  pthread_join(thread, &ptx);
  CHECK_CONTAINS(ptx, "500500");
}

static void compile_many(int count) {
  for (int i = 0; i < count; i++) {
    char text[200];
    snprintf(text, sizeof text, "__global__ void k%d(float *x) { *x = %s(*x); }", i,
             i % 50 == 0   ? "logf"
             : i % 10 == 1 ? "undeclared"
                           : "sqrtf");
    cudajit_program *program;
    cudajit_error *error = cudajit_compile(&(cudajit_compile_desc){.source = text}, &program);
    CHECK_EQUAL(cudajit_error_code(error), i % 10 == 1 ? CUDAJIT_ERROR_COMPILE : CUDAJIT_OK);
    cudajit_error_free(error);
    cudajit_program_release(program);
  }
}

// musl has no figures for its heap, but it unmaps nearly all that is free.
#ifdef __GLIBC__
enum { HEAP_SLACK = 16000 };
static size_t heap_in_use(void) {
  struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}
#else
enum { HEAP_SLACK = 1 << 20 };
static size_t heap_in_use(void) { return resident_bytes(); }
#endif

static void *compile_counted(void *count) { return compile_many(*(int *)count), NULL; }

// glibc counts the freed blocks in a living thread's cache as in use, so we compile on a thread
// that then ends.
static void compile_on_a_thread(int count) {
  pthread_t thread;
  CHECK(pthread_create(&thread, NULL, compile_counted, &count) == 0);
  pthread_join(thread, NULL);
}

TEST(guest_memory_stays_flat_over_1000_compiles) {
  compile_on_a_thread(60);
  size_t heap = heap_in_use();
  size_t resident = resident_bytes();
  compile_on_a_thread(1000);
  if (heap_in_use() > heap + HEAP_SLACK || resident_bytes() > resident + (4 << 20))
    FAIL("the heap went from %zu to %zu bytes, resident memory from %zu to %zu", heap,
         heap_in_use(), resident, resident_bytes());
}

TEST(guest_fatal_errors_leak_at_most_3_mib_for_a_small_kernel) {
  const char *fatal =
      "extern \"C\" __device__ int sum(int, int) asm(\"llvm.nvvm.redux.sync.add\");\n"
      "__global__ void k(int *p) { *p = sum(*p, -1); }";
  FAILS(refusal(fatal, NULL), COMPILE, "source.cu:1:27: error: LLVM cannot compile this code");
  size_t before = heap_in_use();
  for (int i = 0; i < 10; i++) cudajit_error_free(refusal(fatal, NULL));
  if (heap_in_use() - before > 10 * (size_t)(3 << 20))
    FAIL("each leaks %zu bytes", (heap_in_use() - before) / 10);
}

TEST(guest_source_that_nests_too_deeply_is_an_error) {
  enum { DEPTH = 1000000 };
  char *negations = memset(allocate(DEPTH + 1, 1), '!', DEPTH);
  FAILS(refusal(format("int x = %s1;", negations), NULL), COMPILE, "nests too deeply");
}

static void *cancel_soon(void *cancel) {
  usleep(200000);
  cudajit_cancel_request(cancel);
  return NULL;
}

TEST(guest_compiles_can_be_cancelled) {
  // Uncancelled, each takes at least minutes: in templates, in macros, and in the optimiser.
  static const char *const endless[] = {
      "template <int D, long I> struct T { enum { v = T<D - 1, 2 * I>::v + T<D - 1, 2 * I + 1>::v "
      "}; };"
      "template <long I> struct T<0, I> { enum { v = 0 }; }; int x = T<40, 0>::v;",
      "#define A ;;;;;;;;;;\n#define B A A A A A A A A A A\n#define C B B B B B B B B B B\n"
      "#define D C C C C C C C C C C\n#define E D D D D D D D D D D\n#define F E E E E E E E E E "
      "E\n"
      "#define G F F F F F F F F F F\n#define H G G G G G G G G G G\n H H H H H H H H H H",
      "template <int N> __global__ void k(double *x) {\n#pragma unroll\n"
      "  for (int i = 0; i < 40; i++) x[i] = pow(x[i + N], x[i]) + tan(x[i + 1]); }\n"
      "template <int N> void use() { (void)k<N>; if constexpr (N > 0) use<N - 1>(); }\n"
      "template void use<400>();"};
  for (size_t i = 0; i < COUNT(endless); i++) {
    cudajit_compile_desc desc = {.source = endless[i]};
    OK(cudajit_cancel_create(&desc.cancel));
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, cancel_soon, desc.cancel) == 0);
    cudajit_program *program;
    FAILS(try_compile(desc, NULL, &program), CANCELLED, "cancelled");
    pthread_join(thread, NULL);
    desc.source = "__global__ void k() {}";
    FAILS(try_compile(desc, NULL, &program), CANCELLED, "cancelled");
    cudajit_cancel_free(desc.cancel);
  }
  compile(source, variants[0]);
}

TEST(guest_compiles_touch_no_signal_and_no_file) {
  CHECK(chdir(scratch("")) == 0);
  setenv("TMPDIR", scratch(""), 1);
  setenv("HOME", scratch(""), 1);
  struct sigaction before[NSIG] = {0};
  for (int number = 1; number < NSIG; number++) sigaction(number, NULL, &before[number]);
  compile(source, variants[1]);
  cudajit_error_free(refusal("not C++", NULL));
  sigset_t blocked;
  CHECK(pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 && !sigismember(&blocked, SIGINT));
  for (int number = 1; number < NSIG; number++) {
    struct sigaction now = {0};
    sigaction(number, NULL, &now);
    CHECK(now.sa_handler == before[number].sa_handler);
  }
  CHECK(rmdir(scratch("")) == 0);
}
