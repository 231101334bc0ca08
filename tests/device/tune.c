// The tuner.
#include "device.h"

#include <sys/wait.h>
#include <unistd.h>

enum { SIZE = 256 };

static cudajit_compile_desc source;
static cudajit_tune_output output;
static cudajit_arg args[1];
static float start[SIZE];

// Describes a tuning of k(float *y), where y starts as 0, 1, 2, ... and `i` is the thread's index.
static cudajit_tune_desc tuning_of(const char *body, const char *const *parameters) {
  need_device();
  for (int i = 0; i < SIZE; i++) start[i] = (float)i;
  source = (cudajit_compile_desc){sizeof source,
                                  format("__global__ void k(float *y) {\n"
                                         "int i = blockIdx.x * blockDim.x + threadIdx.x;\n%s\n}",
                                         body)};
  output = (cudajit_tune_output){to_device(start, sizeof start), sizeof start};
  args[0] = POINTER(output.memory);
  return (cudajit_tune_desc){sizeof(cudajit_tune_desc),
                             &source,
                             .parameters = parameters,
                             .parameter_count = list_length(parameters),
                             .size = {SIZE},
                             .block = "32",
                             .args = args,
                             .arg_count = 1,
                             .outputs = &output,
                             .output_count = 1};
}

static cudajit_tuning *tune(const cudajit_tune_desc *desc) {
  cudajit_tuning *tuning;
  OK(cudajit_tune(device, desc, &tuning));
  return tuning;
}

static cudajit_error *refusal_of(cudajit_tune_desc desc) {
  cudajit_tuning *tuning;
  cudajit_error *error = cudajit_tune(device, &desc, &tuning);
  CHECK(!error == !!tuning);
  return error;
}

// Takes a time in proportion to WORK, and doubles y.
static const char busy[] = "float v = y[i]; for (int n = 0; n < 3000 * (WORK); n++) v = v / 2 + 1;"
                           "y[i] *= v;";

static void count_calls(void *context, const cudajit_trial *trial, size_t done, size_t total) {
  CHECK_EQUAL(++*(size_t *)context, done);
  CHECK(done <= total && (trial->milliseconds > 0) == !*trial->message);
}

DEVICE_TEST(tuner_skips_what_fails_however_fast_it_is) {
  cudajit_tune_desc desc =
      tuning_of(format("static_assert(HOW != 1, \"not this\");"
                       "if (HOW == 2) return;"
                       "if (HOW == 3) { y[i] *= i == 77 ? NAN : 2; return; } %s",
                       busy),
                LIST("WORK=30,1", " HOW = 0, 1, 2,3,4 "));
  source.source = format("#include <math.h>\n%s", source.source);
  desc.shared_bytes = "HOW == 4 ? 1 << 30 : 0";
  size_t calls = 0;
  desc.progress = count_calls, desc.context = &calls;
  cudajit_tuning *tuning = tune(&desc);
  CHECK_TEXT(tuning->best->settings, "WORK=1 HOW=0");
  CHECK_TEXT(tuning->best->values[0], "1");
  CHECK(calls == 10 && tuning->trial_count == 10 && tuning->candidate_count == 10);
  static const struct {
    cudajit_outcome outcome;
    const char *message;
  } expected[] = {{CUDAJIT_TRIAL_PASSED, ""},
                  {CUDAJIT_TRIAL_FAILED_TO_COMPILE, "not this"},
                  {CUDAJIT_TRIAL_WRONG, "element 1 of output 1 is 1, not 2"},
                  {CUDAJIT_TRIAL_WRONG, "element 77 of output 1 is nan, not 154"},
                  {CUDAJIT_TRIAL_FAILED_TO_RUN, "shared memory"}};
  for (size_t i = 0; i < 10; i++) {
    CHECK_EQUAL(tuning->trials[i]->outcome, expected[i % 5].outcome);
    CHECK_CONTAINS(tuning->trials[i]->message, expected[i % 5].message);
  }
  CHECK(memcmp(from_device(output.memory, sizeof start), (const char *)start, sizeof start) == 0);
  OK(cudajit_launch(tuning->kernel, tuning->launch, args, 1));
  const float *got = from_device(output.memory, sizeof start);
  for (int i = 0; i < SIZE; i++) CHECK_EQUAL(got[i], 2 * i);
  cudajit_tuning_release(tuning);
}

ANY_DEVICE_TEST(tuner_checks_against_the_given_result) {
  float expected[SIZE];
  for (int i = 0; i < SIZE; i++) expected[i] = (float)i + 1;
  cudajit_tune_desc desc = tuning_of("y[i] += STEP;", LIST("STEP=2.0f,1.1f,1.0001f"));
  output.expected = expected;
  cudajit_tuning *tuning = tune(&desc);
  CHECK_TEXT(tuning->best->settings, "STEP=1.0001f");
  CHECK(tuning->trials[0]->outcome && tuning->trials[1]->outcome);
  output.tolerance = 1e-3;
  CHECK_EQUAL(tune(&desc)->trials[1]->outcome, CUDAJIT_TRIAL_PASSED);
  output.tolerance = 1e-9;
  FAILS(refusal_of(desc), INVALID_ARGUMENT, "none of the 3 candidates that were tried works");
  FAILS(refusal_of(tuning_of("if (N) y[i] += 1;", LIST("N=0,1"))), INVALID_ARGUMENT,
        "match the reference before the kernel runs");
}

// A GPU compares an output of this size itself.
DEVICE_TEST(tuner_finds_one_wrong_element_in_a_large_output) {
  enum { MANY = 1 << 19 };
  const char *const types[] = {"float", "double", "int"};
  const cudajit_format formats[] = {CUDAJIT_FORMAT_F32, CUDAJIT_FORMAT_F64, CUDAJIT_FORMAT_I32};
  for (size_t i = 0; i < 3; i++) {
    cudajit_tune_desc desc =
        tuning_of(format("((%s *)y)[i] = i == %d - LAST ? V : 1000;", types[i], MANY - 1),
                  LIST("LAST=0,1", "V=1000,1000.000000001,1001,2e9"));
    size_t size = (size_t)MANY * (i == 1 ? 8 : 4);
    output = (cudajit_tune_output){poisoned(size), size, .format = formats[i]};
    args[0] = POINTER(output.memory);
    desc.size[0] = MANY;
    const cudajit_tuning *tuning = tune(&desc);
    for (size_t n = 0; n < 8; n++)
      CHECK_EQUAL(tuning->trials[n]->outcome,
                  n % 4 < 2 ? CUDAJIT_TRIAL_PASSED : CUDAJIT_TRIAL_WRONG);
  }
}

// Each candidate but the first writes one element that is off by the given bits.
TEST(cpu_tuner_compares_every_format) {
  on_cpu = true;
  static const struct {
    cudajit_format format;
    const char *type, *values, *message;
  } cases[] = {{CUDAJIT_FORMAT_F16, "short", "V=0x3c00,0x3c01,0x3e00", "is 1.5, not 1"},
               {CUDAJIT_FORMAT_BF16, "short", "V=0x3f80,0x3f81,0xbf80", "is -1, not 1"},
               {CUDAJIT_FORMAT_F64, "double", "V=1,1+1e-13,1+1e-8", "is 1.00000001, not 1"},
               {CUDAJIT_FORMAT_F32, "float", "V=1/0.f,2/0.f,1e38f", "not inf"},
               {CUDAJIT_FORMAT_I8, "char", "V=-3,253,-4", "is -4, not -3"},
               {CUDAJIT_FORMAT_U64, "long", "V=1L<<60,2L<<59,(1L<<60)+1", "element 0 "}};
  for (size_t i = 0; i < COUNT(cases); i++) {
    cudajit_tune_desc desc =
        tuning_of(format("if (i < 128) ((%s *)y)[i] = (%s)(V);", cases[i].type, cases[i].type),
                  LIST(cases[i].values));
    output.format = cases[i].format;
    output.size = 128;
    cudajit_tuning *tuning = tune(&desc);
    CHECK_TEXT(tuning->trials[1]->message, "");
    CHECK_CONTAINS(tuning->trials[2]->message, cases[i].message);
  }
}

DEVICE_TEST(tuner_takes_templates_numbers_and_globals) {
  cudajit_tune_desc desc = tuning_of("", LIST("EACH=1,2", "WIDTH=48,64,4096"));
  source.source = "__constant__ int shift[2]; __global__ void one() {} __global__ void two() {}"
                  "template <int N> __global__ void k(float *y, short n, float a, double b) {"
                  "  int first = (blockIdx.x * blockDim.x + threadIdx.x) * N;"
                  "  for (int i = first; i < first + N && i < n; i++) y[i] = a + b + shift[1]; }";
  float expected[SIZE];
  for (int i = 0; i < SIZE; i++) expected[i] = 43.5F;
  output.expected = expected;
  desc.block = "WIDTH", desc.tile = "WIDTH * EACH";
  cudajit_arg wide[] = {args[0], cudajit_arg_i64(SIZE), cudajit_arg_f64(0.5), cudajit_arg_i64(3)};
  desc.args = wide, desc.arg_count = 4;
  desc.globals = &(cudajit_tune_global){"shift", (int[]){0, 40}, 8}, desc.global_count = 1;
  FAILS(refusal_of(desc), NOT_FOUND, "has 2 kernels");
  desc.kernel = "k<EACH>";
  cudajit_tuning *tuning = tune(&desc);
  CHECK_EQUAL(tuning->candidate_count, 4);
  for (size_t i = 0; i < 4; i++) CHECK_TEXT(tuning->trials[i]->message, "");
  wide[1] = cudajit_arg_i64(1 << 16);
  FAILS(refusal_of(desc), LAUNCH_ARGUMENT, "short n");
}

DEVICE_TEST(tuner_keeps_the_winner_until_something_changes) {
  cudajit_tune_desc desc = tuning_of("#include \"step.h\"", LIST("A=1,2"));
  write_scratch("step.h", "y[i] += 1;");
  source.name = scratch("k.cu");
  OK(cudajit_cache_open(&(cudajit_cache_desc){sizeof(cudajit_cache_desc), scratch("cache")},
                        &source.cache));
  const cudajit_tuning *first = tune(&desc);
  const cudajit_tuning *second = tune(&desc);
  CHECK(first->trial_count == 2 && second->trial_count == 0 && second->candidate_count == 2);
  CHECK_TEXT(second->best->settings, first->best->settings);
  OK(cudajit_launch(second->kernel, second->launch, args, 1));
  CHECK_EQUAL(((float *)from_device(output.memory, sizeof start))[SIZE - 1], SIZE);
  desc.size[0] = SIZE / 2;
  CHECK_EQUAL(tune(&desc)->trial_count, 2);
  desc.problem = "other";
  CHECK_EQUAL(tune(&desc)->trial_count, 2);
  write_scratch("step.h", "y[i] += 20;");
  CHECK_EQUAL(tune(&desc)->trial_count, 2);
  CHECK_EQUAL(tune(&desc)->trial_count, 0);
}

// The CPU survives a fault. A GPU does not, so a new process has to go on.
DEVICE_TEST(tuner_gets_past_a_fault) {
  pid_t child = on_cpu ? 1 : fork();
  if (!on_cpu && child) CHECK(waitpid(child, NULL, 0) == child);
  cudajit_tune_desc desc = tuning_of("assert(N != 2); y[i] += 1;", LIST("N=1,2,3"));
  OK(cudajit_cache_open(&(cudajit_cache_desc){sizeof(cudajit_cache_desc), scratch("cache")},
                        &source.cache));
  if (!child) {
    write_scratch("said", cudajit_error_message(refusal_of(desc)));
    _exit(0);
  }
  if (!on_cpu) CHECK_CONTAINS(read_file(scratch("said"), NULL), "N=2: ");
  cudajit_tuning *tuning = tune(&desc);
  CHECK_EQUAL(tuning->trials[1]->outcome, CUDAJIT_TRIAL_FAILED_TO_RUN);
  CHECK_EQUAL(tuning->trials[2]->outcome, CUDAJIT_TRIAL_PASSED);
}

// The work of the 125 candidates has the shape of a bowl.
TEST(cpu_tuner_follows_the_times_to_the_best_by_itself) {
  on_cpu = true;
  cudajit_tune_desc desc = tuning_of(busy, LIST("A=0,1,2,3,4", "B=0,1,2,3,4", "C=0,1,2,3,4"));
  source.options =
      LIST("-DWORK=(4 + (A - 3) * (A - 3) + (B - 1) * (B - 1) + (C - 3) * (C - 3)) / 4.");
  source.option_count = 1;
  cudajit_tuning *tuning = tune(&desc);
  CHECK(tuning->candidate_count == 125 && tuning->trial_count == 31);
  int distance = 0;
  for (size_t i = 0; i < 31; i++) {
    for (size_t j = 0; j < i; j++)
      CHECK(strcmp(tuning->trials[i]->settings, tuning->trials[j]->settings) != 0);
    for (int axis = 0; i >= 24 && axis < 3; axis++)
      distance += abs(*tuning->trials[i]->values[axis] - "313"[axis]);
  }
  // Seven candidates that were chosen blindly would be 29 steps away in all.
  CHECK(distance < 20);
}

static void cancel_it(void *context, const cudajit_trial *trial, size_t done, size_t total) {
  (void)trial, (void)total;
  CHECK_EQUAL(done, 1);
  cudajit_cancel_request(context);
}

TEST(cpu_tuner_can_be_cancelled) {
  on_cpu = true;
  cudajit_tune_desc desc = tuning_of("y[i] += 1;", LIST("A=1,2,3"));
  OK(cudajit_cancel_create(&source.cancel));
  desc.progress = cancel_it, desc.context = source.cancel;
  FAILS(refusal_of(desc), CANCELLED, "cancelled");
  CHECK(memcmp(from_device(output.memory, sizeof start), (const char *)start, sizeof start) == 0);
}

// The C compiler gives the expected value of each expression.
TEST(cpu_tuner_evaluates_expressions_as_c_does) {
  on_cpu = true;
  enum { A = 12, B = -5 };
#pragma GCC diagnostic ignored "-Wparentheses"
#pragma GCC diagnostic ignored "-Wshift-op-parentheses"
#define HOLDS(...) format("(%s) == %lld", #__VA_ARGS__, (long long)(__VA_ARGS__))
  const char *const constraints[] = {HOLDS(A + B * 2 - 7 - 1),
                                     HOLDS(A / B + A % B * -B),
                                     HOLDS(1 << A - 9 | 3 & A ^ 0x11),
                                     HOLDS(A * 64 >> 2 >> 1),
                                     HOLDS((A > B) + 2 * (A <= B) + 4 * (A >= 12) + 8 * (B < B)),
                                     HOLDS(A != 12 || !B && ~A),
                                     HOLDS(B > 0   ? 1
                                           : A > 0 ? 2
                                                   : 3),
                                     "min(A, B) == B && max(A, 3 * B) == A",
                                     "A == 12 || 1 / (A - 12)",
                                     "A - 12 ? 1 % 0 : 1"};
  cudajit_tune_desc desc = tuning_of("y[i] += 1;", LIST("A=12", "B=-5", "AB=text"));
  desc.constraints = constraints, desc.constraint_count = COUNT(constraints);
  CHECK_EQUAL(tune(&desc)->candidate_count, 1);

  char *deep = memset(allocate(100001, 1), '(', 100000);
  const char *const faults[][2] = {{"A < 0", "no combination meets"},
                                   {"A +", "a syntax error at column 4"},
                                   {"A = 1", "a syntax error at column 3"},
                                   {"1.5", "a syntax error"},
                                   {"", "a syntax error"},
                                   {"1, 2", "too many values"},
                                   {"A + C", "no parameter at column 5"},
                                   {"AB", "not all integers"},
                                   {"A / (B + 5)", "a division by zero"},
                                   {"A << 62", "an overflow"},
                                   {"99999999999999999999", "too large"},
                                   {deep, "too deep"}};
  desc.constraint_count = 1;
  for (size_t i = 0; i < COUNT(faults); i++) {
    desc.constraints = faults[i];
    FAILS(refusal_of(desc), INVALID_ARGUMENT, faults[i][1]);
  }
}

TEST(cpu_tuner_refuses_bad_descriptors) {
  on_cpu = true;
  const char *const faults[][2] = {{"A", "written like"},        {"1A=2", "written like"},
                                   {"A=", "an empty value"},     {"A=1,,2", "an empty value"},
                                   {"A=1,2,1", "value 1 twice"}, {"B=3", "two parameters"}};
  for (size_t i = 0; i < COUNT(faults); i++)
    FAILS(refusal_of(tuning_of("", LIST("B=1", faults[i][0]))), INVALID_ARGUMENT, faults[i][1]);
  const char *many[9] = {0};
  for (int i = 0; i < 8; i++) many[i] = format("P%d=0,1,2,3,4,5,6,7", i);
  FAILS(refusal_of(tuning_of("", many)), LIMIT, "10000000 combinations");

  cudajit_tune_desc desc = tuning_of("y[i] += absent;", LIST("A=0,1"));
  cudajit_error *error = refusal_of(desc);
  CHECK_EQUAL(cudajit_error_diagnostic(error, 0)->line, 3);
  FAILS(error, COMPILE, "with A=0: ");
  desc.block = "A";
  FAILS(refusal_of(desc), INVALID_ARGUMENT, "a size of the block comes to 0");
  output.size = 6;
  FAILS(refusal_of(desc), INVALID_ARGUMENT, "whole elements");
  desc.output_count = 0;
  FAILS(refusal_of(desc), INVALID_ARGUMENT, "at least one output");
  desc.block = NULL;
  FAILS(refusal_of(desc), INVALID_ARGUMENT, "needs compile, block");
}
