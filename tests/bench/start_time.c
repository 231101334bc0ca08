// usage: start_time PROGRAM...
// Runs the programs in turns, and prints each one's median milliseconds from spawn to exit.
#include <err.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { RUNS = 501, MOST_PROGRAMS = 8 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv) {
  static double times[MOST_PROGRAMS][RUNS];
  if (argc > MOST_PROGRAMS) errx(2, "too many programs");
  for (int run = 0; run < RUNS; run++)
    for (int i = 1; i < argc; i++) {
      pid_t child;
      int status;
      double start = now();
      if (posix_spawn(&child, argv[i], NULL, NULL, (char *[]){argv[i], NULL}, environ) ||
          waitpid(child, &status, 0) < 0 || status)
        errx(1, "%s failed", argv[i]);
      times[i][run] = now() - start;
    }
  for (int i = 1; i < argc; i++) {
    qsort(times[i], RUNS, sizeof(double), ascending);
    printf("%.2f\n", times[i][RUNS / 2]);
  }
  return 0;
}
