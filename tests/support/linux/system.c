// The parts of the test runner and of its helpers that are particular to Linux.
#include "runner.h"

#include <fcntl.h>
#include <ftw.h>
#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

void start_test(struct test *test) {
  snprintf(test->folder, sizeof test->folder, "/tmp/cudajit-test-XXXXXX");
  test->output = tmpfile();
  CHECK(test->output && mkdtemp(test->folder));
  fflush(stdout);
  test->process = fork();
  CHECK(test->process >= 0);
  if (test->process) return;
  dup2(fileno(test->output), STDOUT_FILENO);
  dup2(fileno(test->output), STDERR_FILENO);
  setenv("SCRATCH", test->folder, 1);
  alarm(TIME_LIMIT_SECONDS);
  test->run();
  exit(0);
}

void resume_if_child(const struct test *tests, size_t count) { (void)tests, (void)count; }

// A tool such as compute-sanitizer starts children of its own in this process, which we pass over.
struct test *wait_for_test(struct test *tests, size_t count, outcome *end) {
  for (;;) {
    int status;
    pid_t process = wait(&status);
    CHECK(process > 0);
    *end = WIFEXITED(status) ? (outcome){WEXITSTATUS(status), NULL}
                             : (outcome){1, strsignal(WTERMSIG(status))};
    for (struct test *test = tests; test < tests + count; test++)
      if (test->process == process) return test;
  }
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  return remove(path);
}

void remove_folder(const char *path) { nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

const char *native_path(const char *path) { return path; }

void run_natively(const char *const *words) {
  pid_t child = fork();
  if (!child) execv(words[0], (char *const *)words), _exit(1);
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

size_t memory_in_use(void) {
  char text[128] = "";
  int file = open("/proc/self/statm", O_RDONLY);
  CHECK(file >= 0 && read(file, text, sizeof text - 1) > 0);
  close(file);
  size_t mapped = strtoul(text, NULL, 10) * (size_t)getpagesize();
#ifdef __GLIBC__
  mapped -= mallinfo2().fordblks;
#endif
  return mapped;
}

size_t resident_bytes(void) {
  char text[100] = "";
  FILE *file = fopen("/proc/self/statm", "r");
  CHECK(file && fgets(text, sizeof text, file) && strchr(text, ' '));
  fclose(file);
  return strtoul(strchr(text, ' '), NULL, 10) * (size_t)getpagesize();
}
