// The math library against MPFR: on each device, and as the host's compiler builds it.
// CUDAJIT_TEST_SAMPLES sets how many inputs each function gets, and prints the worst errors.
#include "device.h"
#include "inputs.h"
#include "judge.h"

#include <dlfcn.h>
#include <pthread.h>

// A long run checks one input in UNSCREENED with MPFR, even if the estimate shows no new worst
// error. The number shares no factor with the periods at which the kinds of input repeat.
enum { BATCH = 1 << 16, BLOCK = 64, UNSCREENED = 127 };

typedef struct {
  trial trial;
  size_t samples;
  void *plain;
  cudajit_kernel *kernel;
} subject;

typedef struct {
  subject *subjects;
  size_t count;
  uint64_t seed;
  pthread_mutex_t lock;
} campaign;

static size_t usual_samples(void) { return SPECIAL_PAIRS + 250; }

static size_t asked_samples(void) {
  const char *given = getenv("CUDAJIT_TEST_SAMPLES");
  return usual_samples() + (given ? strtoul(given, NULL, 10) : 0);
}

#define CALLER(T)                                                                                  \
  static double call_in_##T(void *code, signature kind, const row in) {                            \
    T x = (T)in[0], y = (T)in[1], z = (T)in[2], w = (T)in[3];                                      \
    return kind == X       ? ((T (*)(T))code)(x)                                                   \
           : kind == X_Y   ? ((T (*)(T, T))code)(x, y)                                             \
           : kind == X_N   ? ((T (*)(T, int))code)(x, (int)in[1])                                  \
           : kind == N_X   ? ((T (*)(int, T))code)((int)in[1], x)                                  \
           : kind == X_Y_Z ? ((T (*)(T, T, T))code)(x, y, z)                                       \
                           : ((T (*)(T, T, T, T))code)(x, y, z, w);                                \
  }
CALLER(float)
CALLER(double)

static void evaluate(const subject *s, row *in, size_t count, double *got) {
  if (s->plain) {
    for (size_t i = 0; i < count; i++)
      got[i] = (s->trial.single ? call_in_float
                                : call_in_double)(s->plain, s->trial.function->signature, in[i]);
    return;
  }
  static _Thread_local void *operands, *results;
  if (!operands) operands = poisoned(BATCH * sizeof *in), results = poisoned(BATCH * sizeof *got);
  OK(cudajit_upload(device, operands, in, count * sizeof *in, NULL));
  OK(cudajit_fill(device, results, 0x7f, count * sizeof *got, NULL));
  OK(cudajit_launch(s->kernel, LINE((uint32_t)(count + BLOCK - 1) / BLOCK, BLOCK),
                    ARGS(POINTER(operands), POINTER(results), cudajit_arg_i32((int32_t)count))));
  OK(cudajit_download(device, got, results, count * sizeof *got, NULL));
}

static void try_batch(void *context, size_t job) {
  campaign *all = context;
  subject *s = &all->subjects[job % all->count];
  size_t first = job / all->count * BATCH;
  if (first >= s->samples) return;
  size_t count = s->samples - first < BATCH ? s->samples - first : BATCH;
  pthread_mutex_lock(&all->lock);
  trial mine = s->trial;
  pthread_mutex_unlock(&all->lock);

  row *in = allocate(count, sizeof *in);
  double *got = allocate(count, sizeof *got);
  for (size_t i = 0; i < count; i++)
    make_input(mine.function, mine.single, all->seed, first + i, in[i]);
  evaluate(s, in, count, got);
  for (size_t i = 0; i < count; i++)
    judge(&mine, in[i], got[i], first + i >= usual_samples() && i % UNSCREENED);
  free(in);
  free(got);

  pthread_mutex_lock(&all->lock);
  for (measure how = ULPS; how < MEASURES; how++) note(&s->trial, how, mine.worst[how]);
  pthread_mutex_unlock(&all->lock);
}

static void check(subject *subjects, size_t count) {
  campaign all = {subjects, count, random_bits(), PTHREAD_MUTEX_INITIALIZER};
  for_each_in_parallel(count * (asked_samples() / BATCH + 1), try_batch, &all);
  size_t right = 0;
  for (size_t i = 0; i < count; i++) right += is_within_bounds(&subjects[i].trial);
  CHECK(count >= 50);
  CHECK_EQUAL(right, count);
}

static void check_as_plain_code(bool single) {
  if (STATIC_PROGRAM) skip("it tests a shared library and not the archive");
  void *library = dlopen(CPU_MATH_LIBRARY, RTLD_NOW);
  CHECK(library);
  subject *subjects = allocate(math_function_count, sizeof *subjects);
  size_t count = 0;
  for (const math_function *f = math_functions; f < math_functions + math_function_count; f++) {
    void *code = dlsym(library, format("__nv_%s%s", f->name, single ? "f" : ""));
    if (f->call || !code) continue; // the prelude defines it
    subjects[count++] = (subject){{f, single}, asked_samples(), .plain = code};
  }
  check(subjects, count);
}

TEST(math_in_double_built_as_plain_code) { check_as_plain_code(false); }
TEST(math_in_float_built_as_plain_code) { check_as_plain_code(true); }

static const char *kernels_source(bool single) {
  const char *source = single ? "#define T float\n#define F(name) name##f\n"
                              : "#define T double\n#define F(name) name\n";
  for (const math_function *f = math_functions; f < math_functions + math_function_count; f++)
    if (single || !f->approximates)
      source =
          format("%sextern \"C\" __global__ void try_%s(double *in, double *out, int n) {\n"
                 "  int i = blockIdx.x * blockDim.x + threadIdx.x; if (i >= n) return;\n"
                 "  in += 4 * i;\n"
                 "  %s y = in[1]; T x = in[0], z = in[2], w = in[3], all[] = {x, (T)y, z, w};\n"
                 "  out[i] = (T)(%s); }\n",
                 source, f->name, f->signature == X_N ? "double" : "T", call_of(f));
  return source;
}

static void check_on_device(trial mode, const char *const *options) {
  cudajit_module *module = load_source(kernels_source(mode.single), options, NULL);
  subject *subjects = allocate(math_function_count, sizeof *subjects);
  size_t count = 0;
  for (const math_function *f = math_functions; f < math_functions + math_function_count; f++) {
    if (f->approximates && !mode.single) continue;
    mode.function = f;
    // We use fewer samples where sweep.c tries every input, or where options change little.
    bool brief = (mode.single && f->signature == X) || options;
    size_t samples = usual_samples() + (asked_samples() - usual_samples()) / (brief ? 50 : 1);
    subjects[count++] =
        (subject){mode, samples, .kernel = kernel_of(module, format("try_%s", f->name))};
  }
  check(subjects, count);
}

DEVICE_TEST(math_in_double) { check_on_device((trial){.single = false}, NULL); }
DEVICE_TEST(math_in_float) { check_on_device((trial){.single = true}, NULL); }

TEST(gpu_math_in_float_under_the_loosest_options) {
  need_device();
  check_on_device((trial){.single = true, .flushing = true, .approximate = true},
                  LIST("--ftz=true", "--fmad=false", "--prec-div=false", "--prec-sqrt=false"));
}

TEST(math_powers_with_small_constant_exponents_need_no_logarithm) {
#define KERNEL "__global__ void k(float *f, double *d, int n) { *f = %s; *d = %s; }"
  const char *simple = ptx_of(format(KERNEL, "powf(*f, 2) + pow(*f, 3) + pow(*f, 0.5f)",
                                     "pow(*d, -1) + pow(*d, 1.5) + pow(*f, 2.0)"),
                              NULL);
  CHECK(!strstr(simple, ".approx"));
  CHECK_CONTAINS(ptx_of(format(KERNEL, "powf(*f, n)", "pow(10, *d)"), NULL), "lg2.approx");
}

DEVICE_TEST(math_nextafter_matches_the_c_library) {
  cudajit_module *module = load_source("__global__ void k(double x, double y, double *out) {"
                                       "  out[0] = nextafter(x, y); out[1] = nextafterf(x, y); }",
                                       NULL, NULL);
  void *out = poisoned(2 * sizeof(double));
  for (size_t i = 0; i < SPECIAL_PAIRS; i++) {
    double x = specials[i % COUNT(specials)];
    double y = specials[i / COUNT(specials)];
    OK(cudajit_launch(kernel_of(module, "k"), LINE(1, 1),
                      ARGS(cudajit_arg_f64(x), cudajit_arg_f64(y), POINTER(out))));
    const double *got = from_device(out, 2 * sizeof(double));
    const double expected[] = {nextafter(x, y), nextafterf((float)x, (float)y)};
    for (size_t k = 0; k < 2; k++)
      CHECK(isnan(expected[k])
                ? isnan(got[k])
                : got[k] == expected[k] && !signbit(got[k]) == !signbit(expected[k]));
  }
}
