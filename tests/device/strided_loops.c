// Loops with an unknown stride, which the optimiser splits into an unrolled copy and a remainder.
// The host's compiler runs the same text to give the expected values.
#include "device.h"

#include <limits.h>

enum { THREADS = 64, VALUES = 256 };

// The sum depends on the order of the trips, and the counter's last value is part of the result.
#define BODY(type, test, step)                                                                     \
  type i = (type)(first + thread), n = (type)bound, s = (type)stride;                              \
  unsigned sum = 0, at = 0;                                                                        \
  for (; test; step) sum = sum * 31 + values[((unsigned)i + at++) & 255];                          \
  result = sum + (unsigned)i;
#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)

typedef unsigned reference(const unsigned *values, long long first, long long bound,
                           long long stride, int thread);

#define LOOP(name, ...)                                                                            \
  static unsigned name(const unsigned *values, long long first, long long bound, long long stride, \
                       int thread) {                                                               \
    unsigned result;                                                                               \
    BODY(__VA_ARGS__)(void) n, (void)s;                                                            \
    return result;                                                                                 \
  }                                                                                                \
  static const char name##_text[] = EXPANDED(BODY(__VA_ARGS__))

LOOP(rising, int, i < n, i += s);
LOOP(rising_to_the_bound, int, i <= n, i += (s & 255) + 1);
LOOP(wide, long long, i < n, i += s);
LOOP(wide_bound, int, i < bound, i += s);
LOOP(without_sign, unsigned long long, i < (n & 0xffffffff), i += (s & 255) + 1);

typedef struct {
  long long first, bound, stride;
} range;

static void check_loop(reference *expected, const char *text, const range *ranges, size_t count) {
  const char *source =
      format("__global__ void k(unsigned *out, const unsigned *values,"
             "  long long first, long long bound, long long stride) {"
             "  int thread = threadIdx.x; unsigned result; %s out[thread] = result; }",
             text);
  CHECK(count_in(ptx_of(source, NULL), "ld.global") >= 5);
  cudajit_kernel *kernel = kernel_of(load_source(source, NULL, NULL), "k");
  unsigned values[VALUES];
  for (unsigned i = 0; i < VALUES; i++) values[i] = i * 2654435761U + 1;
  void *given = to_device(values, sizeof values);
  for (const range *each = ranges; each < ranges + count; each++) {
    void *out = poisoned(THREADS * sizeof(unsigned));
    OK(cudajit_launch(kernel, LINE(1, THREADS),
                      ARGS(POINTER(out), POINTER(given), cudajit_arg_i64(each->first),
                           cudajit_arg_i64(each->bound), cudajit_arg_i64(each->stride))));
    const unsigned *got = from_device(out, THREADS * sizeof(unsigned));
    for (int thread = 0; thread < THREADS; thread++)
      CHECK_EQUAL(got[thread], expected(values, each->first, each->bound, each->stride, thread));
  }
}

#define CHECK_LOOP(name, ...)                                                                      \
  check_loop(name, name##_text, (range[]){__VA_ARGS__}, COUNT(((range[]){__VA_ARGS__})))

// The threads begin at 64 different values, so each range gives many different trip counts.
#define RISING {0, 50, 1}, {0, 60, 5}, {-30, 1000, 64}, {0, 0, 7}
// Three strides overflow in these, but no step of the loop does.
#define HUGE                                                                                       \
  {INT_MIN, 0, 1500000000}, {INT_MIN, 1000000000, 1 << 30}, {INT_MAX - 200, INT_MAX - 60, 50}

DEVICE_TEST(strided_loops_make_every_trip_once) {
  CHECK_LOOP(rising, RISING, HUGE);
  CHECK_LOOP(wide_bound, RISING, HUGE);
  CHECK_LOOP(wide, RISING, {LLONG_MIN, 0, 0x5555555555555556}, {LLONG_MIN, 1LL << 61, 1LL << 61});
  CHECK_LOOP(rising_to_the_bound, RISING, {INT_MAX - 300, INT_MAX - 32, 31});
  CHECK_LOOP(without_sign, {0, 60, 3}, {UINT_MAX - 100, UINT_MAX, 9});
}
