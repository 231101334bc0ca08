// usage: first_compile SOURCE
// Compiles with cudajit, with NVRTC (-DPEER) or not at all (-DEMPTY), and prints the monotonic
// clock. The parent process can thus measure a time that includes loading this program.
#include <stdio.h>
#include <time.h>

#if defined(PEER)
#include <nvrtc.h>
static int compile(const char *source) {
  const char *options[] = {"-arch=compute_90", "--no-cache"};
  nvrtcProgram program;
  return nvrtcCreateProgram(&program, source, "source.cu", 0, NULL, NULL) ||
         nvrtcCompileProgram(program, 2, options);
}
#elif defined(EMPTY)
static int compile(const char *source) { return !source; }
#else
#include "cudajit.h"
static int compile(const char *source) {
  cudajit_compile_desc desc = {sizeof desc, .source = source, .target = "sm_90"};
  cudajit_program *program;
  return cudajit_compile(&desc, &program) != NULL;
}
#endif

int main(int argc, char **argv) {
  struct timespec now;
  if (argc != 2 || compile(argv[1]) || clock_gettime(CLOCK_MONOTONIC, &now)) return 1;
  printf("%ld.%09ld\n", now.tv_sec, now.tv_nsec);
  return 0;
}
