// Tunes three kernels on a GPU: by the default search, by the same search with NVRTC as its
// compiler, and by trying every candidate. `run` builds this with --wrap=cudajit_compile.
#include "cudajit.h"

#include <err.h>
#include <nvrtc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LIST(...)                                                                                  \
  (const char *const[]){__VA_ARGS__}, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *)

typedef struct {
  const char *name;
  size_t n, inputs, weights, outputs; // the last three count floats
  void (*reference)(float *out, const float *in, const float *weights, size_t n);
  cudajit_tune_desc desc;
} problem;

static bool with_nvrtc;

static void check(cudajit_error *error) {
  if (error) errx(1, "%s", cudajit_error_message(error));
}

// NOLINTBEGIN(bugprone-reserved-identifier, misc-use-internal-linkage)
cudajit_error *__real_cudajit_compile(const cudajit_compile_desc *desc, cudajit_program **program);

// NVRTC takes its quickest route: straight to a cubin, with --minimal.
cudajit_error *__wrap_cudajit_compile(const cudajit_compile_desc *desc, cudajit_program **program) {
  // The tuner's own kernel for comparing outputs has no name, and is the same on both sides.
  if (!with_nvrtc || !desc->name) return __real_cudajit_compile(desc, program);
  char arch[32];
  snprintf(arch, sizeof arch, "-arch=%.*s", (int)strcspn(desc->target, "+"), desc->target);
  const char *options[16] = {arch, "--minimal", "--no-cache"};
  memcpy((void *)(options + 3), (const void *)desc->options, desc->option_count * sizeof *options);
  nvrtcProgram peer;
  size_t size = 0;
  char *cubin = NULL;
  if (nvrtcCreateProgram(&peer, desc->source, desc->name, 0, NULL, NULL) ||
      nvrtcCompileProgram(peer, 3 + (int)desc->option_count, options) ||
      nvrtcGetCUBINSize(peer, &size) || !(cubin = malloc(size)) || nvrtcGetCUBIN(peer, cubin))
    errx(1, "NVRTC refuses a candidate of %s", desc->name);
  cudajit_error *error = cudajit_program_import(cubin, size, program);
  nvrtcDestroyProgram(&peer);
  free(cubin);
  return error;
}
// NOLINTEND(bugprone-reserved-identifier, misc-use-internal-linkage)

static void multiply(float *c, const float *a, const float *b, size_t n) {
  for (size_t y = 0; y < n; y++)
    for (size_t k = 0; k < n; k++)
      for (size_t x = 0; x < n; x++) c[y * n + x] += a[y * n + k] * b[k * n + x];
}

static void apply_stencil(float *out, const float *in, const float *weights, size_t n) {
  const ptrdiff_t row = (ptrdiff_t)n + 4;
  const ptrdiff_t steps[] = {1, row, row * row};
  for (size_t i = 0; i < n * n * n; i++) {
    const float *at = in + ((i / n / n + 2) * (n + 4) + i / n % n + 2) * (n + 4) + i % n + 2;
    out[i] = weights[0] * *at;
    for (int axis = 0; axis < 3; axis++)
      for (int d = 1; d <= 2; d++)
        out[i] += weights[d] * (at[d * steps[axis]] + at[-d * steps[axis]]);
  }
}

static void convolve(float *out, const float *in, const float *weights, size_t n) {
  for (size_t y = 0; y < n; y++)
    for (size_t tap = 0; tap < 81; tap++)
      for (size_t x = 0; x < n; x++)
        out[y * n + x] += weights[tap] * in[(y + tap / 9) * (n + 8) + x + tap % 9];
}

static float *floats(size_t count, bool random) {
  float *made = calloc(count, sizeof *made);
  if (!made) errx(1, "out of memory");
  for (size_t i = 0; random && i < count; i++) made[i] = (float)(drand48() - 0.5);
  return made;
}

static void *upload(cudajit_device *device, const float *from, size_t count) {
  void *memory;
  check(cudajit_alloc(device, count * sizeof *from, &memory));
  check(cudajit_upload(device, memory, from, count * sizeof *from, NULL));
  return memory;
}

static cudajit_tuning *timed(cudajit_device *device, const cudajit_tune_desc *desc,
                             double *seconds) {
  struct timespec start;
  struct timespec end;
  cudajit_tuning *tuning;
  clock_gettime(CLOCK_MONOTONIC, &start);
  check(cudajit_tune(device, desc, &tuning));
  clock_gettime(CLOCK_MONOTONIC, &end);
  *seconds = (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
  return tuning;
}

// Each side first compiles one candidate, so that neither pays for loading its compiler.
static cudajit_tuning *search(cudajit_device *device, cudajit_tune_desc desc, bool nvrtc,
                              double *seconds) {
  with_nvrtc = nvrtc;
  desc.max_trials = 1;
  cudajit_tuning_release(timed(device, &desc, seconds));
  desc.max_trials = 0;
  cudajit_tuning *tuning = timed(device, &desc, seconds);
  with_nvrtc = false;
  return tuning;
}

static void measure(cudajit_device *device, const char *name, cudajit_tune_desc desc,
                    cudajit_compile_desc *source, FILE *trials) {
  double ours;
  double theirs;
  double unused;
  const cudajit_tuning *found = search(device, desc, false, &ours);
  const cudajit_tuning *peer = search(device, desc, true, &theirs);
  desc.max_trials = SIZE_MAX;
  const cudajit_tuning *all = timed(device, &desc, &unused);
  double ratio = 0;
  for (size_t i = 0; i < all->trial_count; i++) {
    const cudajit_trial *trial = all->trials[i];
    if (trial->outcome == CUDAJIT_TRIAL_WRONG) errx(1, "%s: %s", trial->settings, trial->message);
    if (strcmp(trial->settings, found->best->settings) == 0)
      ratio = trial->milliseconds / all->best->milliseconds;
    if (trials) fprintf(trials, "%s,%s,%.5f\n", name, trial->settings, trial->milliseconds);
  }
  desc.max_trials = 1;
  check(cudajit_cache_open(NULL, &source->cache));
  double again;
  timed(device, &desc, &again);
  if (timed(device, &desc, &again)->trial_count) errx(1, "the cache is off");
  printf("| %s | %zu of %zu | %.3f | %.3f | %.2f | %.2f | %.1f× | %.2f |\n", name,
         found->trial_count, all->candidate_count, ratio,
         found->best->milliseconds / peer->best->milliseconds, ours, theirs, theirs / ours,
         1000 * again);
  fflush(NULL);
}

static void prepare_and_measure(cudajit_device *device, const problem *p, FILE *trials) {
  static char text[8192];
  char path[64];
  snprintf(path, sizeof path, "%s.cu", p->name);
  FILE *file = fopen(path, "r");
  if (!file) err(1, "%s", path);
  text[fread(text, 1, sizeof text - 1, file)] = '\0';
  fclose(file);
  float *in = floats(p->inputs, true);
  float *weights = floats(p->weights, true);
  float *out = floats(p->outputs, false);
  const cudajit_tune_output output = {upload(device, out, p->outputs), p->outputs * sizeof *out,
                                      .expected = out};
  p->reference(out, in, weights, p->n);
  const cudajit_arg args[] = {
      cudajit_arg_pointer(output.memory), cudajit_arg_pointer(upload(device, in, p->inputs)),
      cudajit_arg_pointer(upload(device, weights, p->weights)), cudajit_arg_i32((int)p->n)};
  cudajit_compile_desc source = {sizeof source, text, .name = path};
  cudajit_tune_desc desc = p->desc;
  desc.struct_size = sizeof desc;
  desc.compile = &source;
  desc.args = args, desc.arg_count = 4;
  desc.outputs = &output, desc.output_count = 1;
  measure(device, p->name, desc, &source, trials);
  free(in), free(weights), free(out);
}

int main(int argc, char **argv) {
  const size_t side = 2048;
  const size_t cube = 256;
  const size_t image = 4096;
  const problem problems[] = {
      {"matmul",
       side,
       side * side,
       side * side,
       side * side,
       multiply,
       {.parameters =
            LIST("BX=8,16,32", "BY=4,8,16,32", "TX=1,2,4,8", "TY=1,2,4,8", "DEPTH=8,16,32"),
        LIST("BX * BY >= 64", "(BX * TX + BY * TY + 1) * DEPTH * 4 <= 48 << 10",
             "TX * TY * BX * BY <= 16384"),
        {side, side},
        "BX, BY",
        "BX * TX, BY * TY"}},
      {"stencil",
       cube,
       (cube + 4) * (cube + 4) * (cube + 4),
       3,
       cube * cube * cube,
       apply_stencil,
       {.parameters = LIST("BX=16,32,64,128,256", "BY=1,2,4,8,16", "TY=1,2,4", "TZ=1,2,4,8,16,32",
                           "UNROLL=1,4"),
        LIST("BX * BY >= 64", "UNROLL <= TZ"),
        {cube, cube, cube},
        "BX, BY",
        "BX, BY * TY, TZ"}},
      {"convolution",
       image,
       (image + 8) * (image + 8),
       81,
       image * image,
       convolve,
       {.parameters =
            LIST("BX=16,32,64,128", "BY=1,2,4,8,16", "TX=1,2,4", "TY=1,2,4,8", "STAGED=0,1"),
        LIST("BX * BY >= 64", "TX * TY <= 16", "(BX * TX + 8) * (BY * TY + 8) * 4 <= 48 << 10"),
        {image, image},
        "BX, BY",
        "BX * TX, BY * TY"}}};
  cudajit_device *device;
  check(cudajit_device_open("cuda", &device));
  FILE *trials = argc > 1 ? fopen(argv[1], "w") : NULL;
  if (argc > 1 && !trials) err(1, "%s", argv[1]);
  printf(
      "%s\n| kernel | trials | winner ÷ best of all | winner ÷ NVRTC's winner | search, s | with "
      "NVRTC, s | speed-up | from the cache, ms |\n|---|---|---|---|---|---|---|---|\n",
      cudajit_device_describe(device)->name);
  for (size_t i = 0; i < sizeof problems / sizeof *problems; i++)
    prepare_and_measure(device, &problems[i], trials);
  return trials && fclose(trials);
}
