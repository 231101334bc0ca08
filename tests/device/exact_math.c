// Programs compare results such as powf(3, 2) or log10f(1000) with ==, or cut them to an integer.
// The expected values come from integer arithmetic.
#include "device.h"

#include <math.h>

enum { MOST_CASES = 20000 };

typedef struct {
  double x, y, result;
} exact_case;

typedef struct {
  exact_case *items;
  size_t count;
} cases;

static void add(cases *all, double x, double y, double result) {
  if (!all->items) all->items = allocate(MOST_CASES, sizeof *all->items);
  CHECK(all->count < MOST_CASES);
  all->items[all->count++] = (exact_case){x, y, result};
}

// Every operand and result fits in a float, so the cases serve both types.
static void check_exact(const char *call, cases all) {
  for (const char *const *type = LIST("float", "double"); *type; type++) {
    const char *source = format("__global__ void k(const double *in, double *out) {"
                                "  int i = blockIdx.x; %s x = in[3 * i], y = in[3 * i + 1];"
                                "  out[i] = %s; }",
                                *type, call);
    cudajit_kernel *kernel = kernel_of(load_source(source, NULL, NULL), "k");
    void *given = to_device(all.items, all.count * sizeof *all.items);
    void *out = poisoned(all.count * sizeof(double));
    OK(cudajit_launch(kernel, LINE((uint32_t)all.count, 1), ARGS(POINTER(given), POINTER(out))));
    const double *got = from_device(out, all.count * sizeof *got);
    for (size_t i = 0; i < all.count; i++)
      if (got[i] != all.items[i].result)
        FAIL("%s in %s is %.17g for x = %g and y = %g", call, *type, got[i], all.items[i].x,
             all.items[i].y);
  }
}

static cases powers_of(int first, int last) {
  cases all = {0};
  for (long long base = first; base <= last; base++)
    for (long long power = 1, exponent = 0; power < 1 << 24; power *= base, exponent++)
      add(&all, (double)base, (double)exponent, (double)power);
  return all;
}

DEVICE_TEST(math_whole_powers_are_exact) {
  check_exact("pow(x, y)", powers_of(2, 3000));
  check_exact("pow(x, int(y))", powers_of(2, 3000));
  cases roots = {0};
  for (int root = 1; root < 3000; root++) add(&roots, root * root, 0.5, root);
  check_exact("pow(x, y)", roots);
}

DEVICE_TEST(math_powers_of_a_constant_base_are_exact) {
  for (int base = 2; base <= 10; base++)
    check_exact(format("pow(decltype(y)(%d), y)", base), powers_of(base, base));
}

DEVICE_TEST(math_logarithms_of_powers_of_ten_are_exact) {
  cases all = {0};
  for (long long power = 1, exponent = 0; exponent <= 10; power *= 10, exponent++)
    add(&all, (double)power, 0, (double)exponent);
  check_exact("log10(x)", all);
}

DEVICE_TEST(math_whole_lengths_are_exact) {
  cases all = {0};
  for (int x = 0; x < 700; x++)
    for (int y = 0; y < 700; y++) {
      long length = lround(sqrt(x * x + y * y));
      if (length * length == x * x + y * y) add(&all, x, y, (double)length);
    }
  check_exact("hypot(x, y)", all);
}

DEVICE_TEST(math_small_factorials_are_exact) {
  cases all = {0};
  for (long long factorial = 1, n = 0; n <= 13; factorial *= ++n)
    add(&all, (double)n, 0, (double)factorial);
  check_exact("tgamma(x + 1)", all);
}
