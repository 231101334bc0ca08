// What the cache saves and what isolation costs, measured from a plugin in a large and busy host.
// tests/bench/guest builds this file both as the plugin and as the host.
#include "cudajit.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef HOST
// usage: host PLUGIN FOLDER HASHCAT_FOLDER GIB
int main(int argc, char **argv) {
  if (argc != 5) return 2;
  size_t size = strtoul(argv[4], NULL, 10) << 30;
  char *volatile ballast = malloc(size);
  memset(ballast, 1, size);
  void (*measure)(const char *, const char *) = dlsym(dlopen(argv[1], RTLD_NOW), "measure");
  measure(argv[2], argv[3]);
  free(ballast);
  return 0;
}
#else
enum { ROUNDS = 41 };
static const char small[] =
    "__global__ void saxpy(int n, float a, const float *x, float *y) {"
    "  int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] += a * x[i]; }";

static void check(cudajit_error *error) {
  if (error) fprintf(stderr, "%s\n", cudajit_error_message(error)), exit(1);
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static cudajit_device *gpu;
static cudajit_program *to_load;

static double time_of(cudajit_compile_desc desc) {
  cudajit_program *program = NULL;
  cudajit_module *module = NULL;
  double start = now();
  desc.struct_size = sizeof desc;
  check(desc.source ? cudajit_compile(&desc, &program)
                    : cudajit_module_load_cached(gpu, to_load, desc.cache, &module));
  double time = now() - start;
  cudajit_program_release(program);
  cudajit_module_release(module);
  return time;
}

static int compare(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void row(const char *what, cudajit_compile_desc with, size_t rounds) {
  cudajit_compile_desc without = with;
  without.cache = NULL, without.isolator = NULL;
  double times[2][ROUNDS];
  time_of(with);
  for (size_t i = 0; i < rounds; i++) times[0][i] = time_of(with), times[1][i] = time_of(without);
  for (int i = 0; i < 2; i++) qsort(times[i], rounds, sizeof(double), compare);
  printf("| %s | %.3f | %.1f | %.4f |\n", what, times[0][rounds / 2], times[1][rounds / 2],
         times[0][rounds / 2] / times[1][rounds / 2]);
}

static atomic_bool done;

static void *keep_compiling(void *unused) {
  while (!done) time_of((cudajit_compile_desc){.source = small});
  return unused;
}

void measure(const char *folder, const char *hashcat) { // NOLINT(misc-use-internal-linkage)
  cudajit_cache *cache;
  cudajit_isolator *isolator;
  pthread_t other;
  check(cudajit_cache_open(&(cudajit_cache_desc){.folder = folder}, &cache));
  puts("| | with, ms | without, ms | ratio |\n|---|---|---|---|");
  row("cache, a small kernel", (cudajit_compile_desc){.source = small, .cache = cache}, ROUNDS);
  const char *options[] = {"-I",
                           hashcat,
                           "-default-device",
                           "-DKERNEL_STATIC",
                           "-DM2S(x)=XM2S(x)",
                           "-DXM2S(x)=#x",
                           "-DINCLUDE_PATH=.",
                           "-DVENDOR_ID=32",
                           "-DDEVICE_TYPE=4",
                           "-DVECT_SIZE=1",
                           "-DATTACK_EXEC=11",
                           "-DATTACK_KERN=3",
                           "-DCUDA_ARCH=500",
                           "-DLOCAL_MEM_TYPE=1",
                           "-DDGST_ELEM=4",
                           "-DDGST_R0=0",
                           "-DDGST_R1=3",
                           "-DDGST_R2=2",
                           "-DDGST_R3=1",
                           "-DHAS_PRMT=1",
                           "-DHAS_MOV64=1",
                           "-DHAS_BFE=1",
                           "-DHAS_LOP3=1"};
  row("cache, hashcat's m00000_a3-optimized.cl",
      (cudajit_compile_desc){.source = "#include <m00000_a3-optimized.cl>",
                             .options = options,
                             .option_count = sizeof options / sizeof *options,
                             .cache = cache},
      5);
  cudajit_error_free(cudajit_device_open("cuda", &gpu));
  if (gpu) {
    check(cudajit_compile(&(cudajit_compile_desc){.source = small}, &to_load));
    row("cache, the driver's load of a small kernel", (cudajit_compile_desc){.cache = cache},
        ROUNDS);
  }

  if (pthread_create(&other, NULL, keep_compiling, NULL)) exit(1);
  double start = now();
  check(cudajit_isolator_create(NULL, &isolator));
  printf("| making an isolator | %.1f | | |\n", now() - start);
  row("isolator, a small kernel", (cudajit_compile_desc){.source = small, .isolator = isolator},
      ROUNDS);
  done = 1;
  pthread_join(other, NULL);
  fflush(stdout);
  // NOLINTNEXTLINE(bugprone-command-processor)
  if (system("ps -C cudajit-helper -o rss= | sort -n | awk 'END { printf \"| its largest process | "
             "%.0f MB | | |\\n\", $1 / 1000 }'"))
    exit(1);
  cudajit_isolator_release(isolator);
  cudajit_cache_release(cache);
}
#endif
