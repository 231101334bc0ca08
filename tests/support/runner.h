// How main.c runs each test in a process of its own. Each system's folder implements this.
#ifndef RUNNER_H
#define RUNNER_H

#include "test.h"

enum { SKIPPED = 77, TIME_LIMIT_SECONDS = 900 };

struct test {
  const char *name;
  void (*run)(void);
  intptr_t process; // 0 unless it is running
  FILE *output;
  char folder[256];
};

typedef struct {
  int status;
  const char *death; // NULL if the process exited
} outcome;

// Makes the test's folder and its file for output, and starts its process.
void start_test(struct test *test);
// If this process was started anew for one test, runs that test and exits.
void resume_if_child(const struct test *tests, size_t count);
struct test *wait_for_test(struct test *tests, size_t count, outcome *end);
void remove_folder(const char *path);

// For an emulated test: the path that the real machine has for a file, and a way to run a program
// of that machine, which must succeed.
const char *native_path(const char *path);
void run_natively(const char *const *words);

#endif
