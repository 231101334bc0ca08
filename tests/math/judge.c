#include "judge.h"
#include "test.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

bool is_long_run(void) { return getenv("CUDAJIT_TEST_SAMPLES") != NULL; }

static double error_against(const trial *t, const row in, double expected, double got) {
  if (t->flushing) got = unflushed(got, expected);
  return error_by(t->function->rule, t->single, in[0], in[1], expected, got);
}

static double error_against_mpfr(const trial *t, const row in, double got) {
  MPFR_DECL_INIT(exact, 96);
  mpfr_t operands[OPERANDS];
  mp_limb_t digits[OPERANDS];
  for (size_t k = 0; k < OPERANDS; k++) {
    mpfr_custom_init_set(operands[k], MPFR_NAN_KIND, 0, 53, &digits[k]);
    mpfr_set_d(operands[k], in[k], MPFR_RNDN);
    // MPFR's NaN has no sign of its own.
    mpfr_setsign(operands[k], operands[k], signbit(in[k]), MPFR_RNDN);
  }
  t->function->reference(exact, operands);
  double expected = t->single ? mpfr_get_flt(exact, MPFR_RNDN) : mpfr_get_d(exact, MPFR_RNDN);
  double error = error_against(t, in, expected, got);
  // A zero, a pole or a limit leaves no room for error.
  bool is_limit = (in[0] == 0 || isinf(in[0])) && mpfr_integer_p(exact) && fabs(expected) <= 2;
  bool is_exact = !mpfr_regular_p(exact) || is_limit;
  return error > 0 && is_exact && !t->function->approximates ? INFINITY : error;
}

void note(trial *t, measure how, finding found) {
  if (found.error > t->worst[how].error) t->worst[how] = found;
}

void judge(trial *t, const row in, double got, bool screened) {
  const math_function *function = t->function;
  measure how = measure_for(function->rule, t->single, in[0], in[1]);
  if (screened && function->estimate && !isnan(got)) {
    long double estimate = function->estimate(in, got);
    double expected = t->single ? (float)estimate : (double)estimate;
    if (error_against(t, in, expected, got) <= t->worst[how].error) return;
  }
  double error = error_against_mpfr(t, in, got);
  if (error > 0 && t->flushing) {
    const row zeroed = {flushed(in[0]), flushed(in[1]), flushed(in[2]), flushed(in[3])};
    error = fmin(error, error_against_mpfr(t, zeroed, got));
  }
  note(t, how, (finding){error, in[0], in[1], got});
}

static double bound_of(const trial *t, measure how) {
  const math_function *f = t->function;
  if (how == ABSOLUTE) return t->single ? f->float_absolute : f->double_absolute;
  if (t->approximate && strcmp(f->name, "divide") == 0) return 2;
  if (t->approximate && (strcmp(f->name, "reciprocal") == 0 || strcmp(f->name, "sqrt") == 0))
    return 1;
  return t->single ? f->float_ulps : f->double_ulps;
}

bool is_within_bounds(const trial *t) {
  bool within = true;
  for (measure how = ULPS; how < MEASURES; how++) {
    finding worst = t->worst[how];
    bool wrong = worst.error > bound_of(t, how);
    if (wrong || (worst.error > 0 && is_long_run()))
      printf("%s %s%s%s: %.3g %s of at most %.3g, at (%a, %a) = %a\n", wrong ? "WRONG" : "     ",
             t->function->name, t->single ? "f" : "", t->flushing ? " with --ftz" : "", worst.error,
             how == ULPS ? "ulp" : "absolute", bound_of(t, how), worst.x, worst.y, worst.got);
    within &= !wrong;
  }
  return within;
}

typedef struct {
  atomic_size_t next;
  size_t count;
  void (*work)(void *context, size_t i);
  void *context;
} queue;

static void *drain(void *shared) {
  queue *q = shared;
  mpfr_set_emin(mpfr_get_emin_min());
  mpfr_set_emax(mpfr_get_emax_max());
  for (size_t i; (i = q->next++) < q->count;) q->work(q->context, i);
  return NULL;
}

void for_each_in_parallel(size_t count, void (*work)(void *context, size_t i), void *context) {
  cpu_set_t cores;
  CHECK(sched_getaffinity(0, sizeof cores, &cores) == 0 && mpfr_buildopt_tls_p());
  size_t helpers = is_long_run() ? (size_t)CPU_COUNT(&cores) - 1 : 0;
  pthread_t *threads = allocate(helpers, sizeof *threads);
  queue q = {0, count, work, context};
  for (size_t i = 0; i < helpers; i++) CHECK(pthread_create(&threads[i], NULL, drain, &q) == 0);
  drain(&q);
  for (size_t i = 0; i < helpers; i++) pthread_join(threads[i], NULL);
}

const char *call_of(const math_function *function) {
  static const char *const arguments[] = {"x",         "x, y",    "x, (int)y",
                                          "(int)y, x", "x, y, z", "x, y, z, w"};
  if (function->call) return function->call;
  return format("F(%s)(%s)", function->name, arguments[function->signature]);
}
