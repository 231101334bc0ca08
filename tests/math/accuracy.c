// The math library against MPFR: on the GPU, and built for the CPU so that CI checks it too.
// CUDAJIT_TEST_SAMPLES sets how many inputs each function gets, and prints the worst errors.
#include "functions.h"
#include "gpu.h"

#include <dlfcn.h>
#include <float.h>
#include <math.h>

typedef double row[OPERANDS];

static const double specials[] = {0,  -0.0, INFINITY, -INFINITY, NAN,     1,        -1,     0.5, 2,
                                  -2, 3,    -2.5,     0x1p-1074, DBL_MAX, 0x1p-149, FLT_MAX};
enum { SPECIAL_PAIRS = COUNT(specials) * COUNT(specials) };

static size_t sample_count(void) {
  const char *given = getenv("CUDAJIT_TEST_SAMPLES");
  return SPECIAL_PAIRS + (given ? strtoul(given, NULL, 10) : 250);
}

static double random_operand(const math_function *function, bool single, size_t i) {
  if (i % 2) return random_between(function->low, function->high);
  double spread = i % 4 ? 30 : single ? 150 : 1075;
  return random_between(-2, 2) * exp2(floor(random_between(-spread, spread)));
}

static row *make_inputs(const math_function *function, bool single) {
  row *in = allocate(sample_count(), sizeof *in);
  for (size_t i = 0; i < sample_count(); i++) {
    for (size_t k = 0; k < OPERANDS; k++) {
      double value = random_operand(function, single, i);
      if (i < SPECIAL_PAIRS && k < 2)
        value = specials[(k ? i / COUNT(specials) : i) % COUNT(specials)];
      // One-argument functions have seen every special value after the first few rows.
      if (function->signature == X && i >= COUNT(specials))
        value = random_operand(function, single, i);
      in[i][k] = single ? (float)value : value;
    }
    if (function->signature == N_X) in[i][1] = floor(random_between(0, 40));
    if (function->signature == X_N) in[i][1] = floor(random_between(-1, 1) * (i % 3 ? 40 : 2200));
  }
  return in;
}

// In units of the last place; infinite for a wrong special value or a wrong sign of zero.
static double error_of(const math_function *function, bool single, const row in, double got) {
  mpfr_t operands[OPERANDS];
  MPFR_DECL_INIT(exact, 128);
  for (size_t k = 0; k < OPERANDS; k++) mpfr_init_set_d(operands[k], in[k], MPFR_RNDN);
  // MPFR's NaN has no sign of its own.
  for (size_t k = 0; k < OPERANDS; k++)
    mpfr_setsign(operands[k], operands[k], signbit(in[k]), MPFR_RNDN);
  function->reference(exact, operands);
  for (size_t k = 0; k < OPERANDS; k++) mpfr_clear(operands[k]);
  double expected = single ? mpfr_get_flt(exact, MPFR_RNDN) : mpfr_get_d(exact, MPFR_RNDN);

  if (isnan(expected) || isnan(got)) return isnan(expected) && isnan(got) ? 0 : INFINITY;
  if (got == expected)
    return !signbit(got) == !signbit(expected) || function->quirk == ANY_ZERO ||
                   (function->quirk == OSCILLATES && isinf(in[0]))
               ? 0
               : INFINITY;
  double size = fabs(expected);
  if (function->quirk == OSCILLATES && fabs(in[0]) > (function->signature == N_X ? in[1] : 0))
    size = fmax(size, fmin(0.5, 1 / sqrt(fabs(in[0]))) *
                          (fabs(in[0]) < 8 && function->signature == X ? 0x1p-12 : 1));
  if (function->quirk == REFLECTS && in[0] < 0) size = fmax(size, 1);
  int last_place =
      single ? (int)fmax(logb(size) - 23, -149) : (int)fmax(logb(fmin(size, DBL_MAX)) - 52, -1074);
  return isinf(size) ? INFINITY : ldexp(fabs(got - expected), -last_place);
}

static bool judge(const math_function *function, bool single, row *in, const double *got) {
  mpfr_set_emin(mpfr_get_emin_min());
  mpfr_set_emax(mpfr_get_emax_max());
  double worst = 0;
  size_t at = 0;
  for (size_t i = 0; i < sample_count(); i++) {
    double error = error_of(function, single, in[i], got[i]);
    if (error > worst) worst = error, at = i;
  }
  int bound = single ? function->float_ulps : function->double_ulps;
  if (worst > bound || (worst > 0 && getenv("CUDAJIT_TEST_SAMPLES")))
    printf("%s %s%s: %.3g ulp of at most %d, at (%a, %a) = %a\n", worst > bound ? "WRONG" : "     ",
           function->name, single ? "f" : "", worst, bound, in[at][0], in[at][1], got[at]);
  return worst <= bound;
}

#define CALL_ON_CPU(T, code, signature, in)                                                        \
  ((signature) == X     ? ((T (*)(T))(code))((T)(in)[0])                                           \
   : (signature) == X_Y ? ((T (*)(T, T))(code))((T)(in)[0], (T)(in)[1])                            \
   : (signature) == X_N ? ((T (*)(T, int))(code))((T)(in)[0], (int)(in)[1])                        \
                        : ((T (*)(int, T))(code))((int)(in)[1], (T)(in)[0]))

static void check_on_cpu(bool single) {
  void *library = dlopen(CPU_MATH_LIBRARY, RTLD_NOW);
  CHECK(library);
  size_t checked = 0;
  size_t right = 0;
  for (const math_function *f = math_functions; f < math_functions + math_function_count; f++) {
    void *code = dlsym(library, format("__nv_%s%s", f->name, single ? "f" : ""));
    if (f->signature == CUSTOM || !code) continue; // the prelude defines it
    row *in = make_inputs(f, single);
    double *got = allocate(sample_count(), sizeof *got);
    for (size_t i = 0; i < sample_count(); i++)
      got[i] = single ? CALL_ON_CPU(float, code, f->signature, in[i])
                      : CALL_ON_CPU(double, code, f->signature, in[i]);
    checked++;
    right += judge(f, single, in, got);
  }
  CHECK(checked >= 50);
  CHECK_EQUAL(right, checked);
}

TEST(math_in_double_on_the_cpu) { check_on_cpu(false); }
TEST(math_in_float_on_the_cpu) { check_on_cpu(true); }

static const char *kernels_source(void) {
  static const char *const arguments[] = {"x", "x, y", "x, (int)y", "(int)y, x"};
  const char *source = "";
  for (const math_function *f = math_functions; f < math_functions + math_function_count; f++)
    source = format("%sextern \"C\" __global__ void try_%s(const double *in, double *out) {\n"
                    "  in += 4 * blockIdx.x; int n;\n"
                    "  T x = in[0], y = in[1], z = in[2], w = in[3], all[] = {x, y, z, w};\n"
                    "  out[blockIdx.x] = (T)(%s); }\n",
                    source, f->name,
                    f->call ? f->call : format("F(%s)(%s)", f->name, arguments[f->signature]));
  return source;
}

static void check_on_gpu(bool single) {
  cudajit_module *module = load_source(
      kernels_source(),
      single ? LIST("-DT=float", "-DF(name)=name##f") : LIST("-DT=double", "-DF(name)=name"), NULL);
  size_t count = sample_count();
  size_t right = 0;
  for (const math_function *f = math_functions; f < math_functions + math_function_count; f++) {
    row *in = make_inputs(f, single);
    void *out = poisoned(count * sizeof(double));
    OK(cudajit_launch(kernel_of(module, format("try_%s", f->name)), LINE((uint32_t)count, 1),
                      ARGS(POINTER(to_gpu(in, count * sizeof *in)), POINTER(out))));
    right += judge(f, single, in, from_gpu(out, count * sizeof(double)));
  }
  CHECK_EQUAL(right, math_function_count);
}

TEST(gpu_math_in_double) { check_on_gpu(false); }
TEST(gpu_math_in_float) { check_on_gpu(true); }

TEST(gpu_math_nextafter_matches_the_c_library) {
  cudajit_module *module = load_source("__global__ void k(double x, double y, double *out) {"
                                       "  out[0] = nextafter(x, y); out[1] = nextafterf(x, y); }",
                                       NULL, NULL);
  void *out = poisoned(2 * sizeof(double));
  for (size_t i = 0; i < SPECIAL_PAIRS; i++) {
    double x = specials[i % COUNT(specials)];
    double y = specials[i / COUNT(specials)];
    OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1),
                      ARGS(cudajit_arg_f64(x), cudajit_arg_f64(y), POINTER(out))));
    const double *got = from_gpu(out, 2 * sizeof(double));
    const double expected[] = {nextafter(x, y), nextafterf((float)x, (float)y)};
    for (size_t k = 0; k < 2; k++)
      CHECK(isnan(expected[k])
                ? isnan(got[k])
                : got[k] == expected[k] && !signbit(got[k]) == !signbit(expected[k]));
  }
}
