// Every float function of one operand, on all 2^32 inputs. The GPU compares it with the double
// function, which accuracy.c checks, and MPFR then judges the worst input of each run of 2^22.
#include "device.h"
#include "judge.h"

enum { RUNS = 1024, THREADS = 512 };

typedef struct {
  trial trial;
  const uint64_t *worst; // per run and measure: the error's bits, then the input's
} swept;

static const char *function_text(const char *type, const char *name, const char *call) {
  return format("__device__ %s %s_%s(%s x) { %s y, z; int n; return (%s); }\n", type, type, name,
                type, type, call);
}

static const char *kernels_source(void) {
  const char *narrow = "#define F(name) name##f\n";
  const char *wide = "#undef F\n#define F(name) name\n";
  for (const math_function *f = math_functions; f < math_functions + math_function_count; f++) {
    if (f->signature != X) continue;
    narrow = format("%s%s", narrow, function_text("float", f->name, call_of(f)));
    wide = format("%s%sextern \"C\" __global__ void sweep_%s(unsigned long long *worst) {\n"
                  "  sweep<float_%s, double_%s>((rule)%d, worst); }\n",
                  wide,
                  function_text("double", f->name, f->approximates ? f->approximates : call_of(f)),
                  f->name, f->name, f->name, f->rule);
  }
  return format("%s%s%s%s", read_file("math/rules.h", NULL), read_file("math/sweep.cu", NULL),
                narrow, wide);
}

static float float_of(uint64_t word) {
  float value;
  memcpy(&value, &(uint32_t){(uint32_t)word}, sizeof value);
  return value;
}

static void confirm(void *context, size_t index) {
  swept *s = (swept *)context + index;
  const float *got = (const float *)(s->worst + (size_t)RUNS * MEASURES);
  finding claimed[MEASURES] = {0};
  for (size_t i = 0; i < (size_t)RUNS * MEASURES; i++) {
    if (!s->worst[i]) continue; // the run has no input that is measured this way
    const row in = {float_of(s->worst[i])};
    judge(&s->trial, in, got[i], false);
    if (float_of(s->worst[i] >> 32) > claimed[i % MEASURES].error)
      claimed[i % MEASURES] = (finding){float_of(s->worst[i] >> 32), in[0], 0, got[i]};
  }
  // We keep the larger of the GPU's and MPFR's errors, so neither reference can excuse an error
  // that the other sees.
  for (measure how = ULPS; how < MEASURES; how++) note(&s->trial, how, claimed[how]);
}

static void sweep_all(bool flushing) {
  if (!is_long_run()) skip("LONG; set CUDAJIT_TEST_SAMPLES to run it on a GPU");
  cudajit_module *module = load_source(
      kernels_source(), flushing ? LIST("-DFLUSHING=1", "--ftz=true") : LIST("-DFLUSHING=0"), NULL);
  size_t size = (size_t)RUNS * MEASURES * (sizeof(uint64_t) + sizeof(float));
  void *worst = poisoned(size);
  swept *all = allocate(math_function_count, sizeof *all);
  size_t count = 0;
  for (const math_function *f = math_functions; f < math_functions + math_function_count; f++) {
    if (f->signature != X) continue;
    OK(cudajit_launch(kernel_of(module, format("sweep_%s", f->name)), LINE(RUNS, THREADS),
                      ARGS(POINTER(worst))));
    all[count++] = (swept){{f, true, flushing}, from_device(worst, size)};
  }
  for_each_in_parallel(count, confirm, all);
  size_t right = 0;
  for (size_t i = 0; i < count; i++) right += is_within_bounds(&all[i].trial);
  CHECK(count >= 70);
  CHECK_EQUAL(right, count);
}

TEST(gpu_math_on_every_float) { sweep_all(false); }
TEST(gpu_math_on_every_float_with_denormals_flushed) { sweep_all(true); }
