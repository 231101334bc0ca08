// usage: cudajit-tests [PREFIX | -PREFIX]...   runs the tests whose names start with a PREFIX
#include "runner.h"

#include <stdarg.h>

enum { AT_ONCE = 2 };

static struct test tests[1024];
static size_t test_count;
static int passed, failed, skipped;

void register_test(const char *name, void (*run)(void)) {
  if (test_count == COUNT(tests)) abort();
  tests[test_count++] = (struct test){.name = name, .run = run};
}

void fail_at(const char *file, int line, const char *format, ...) {
  va_list args;
  va_start(args, format);
  printf("%s:%d: ", file, line);
  vprintf(format, args);
  va_end(args);
  putchar('\n');
  exit(1);
}

void skip(const char *reason) {
  puts(reason);
  exit(SKIPPED);
}

void check_equal_at(const char *file, int line, const char *what, long long got,
                    long long expected) {
  if (got != expected) fail_at(file, line, "%s is %lld, expected %lld", what, got, expected);
}

void check_text_at(const char *file, int line, const char *got, const char *expected, bool whole) {
  if (whole ? strcmp(got, expected) != 0 : !strstr(got, expected))
    fail_at(file, line, "expected %s '%s', got '%.4000s'", whole ? "exactly" : "to find", expected,
            got);
}

void check_error_at(const char *file, int line, cudajit_error *error, cudajit_code code,
                    const char *part) {
  if (!ON_LINUX && code != CUDAJIT_ERROR_UNSUPPORTED &&
      strstr(cudajit_error_message(error), "only on Linux"))
    skip(cudajit_error_message(error));
  if (cudajit_error_code(error) != code || !strstr(cudajit_error_message(error), part))
    fail_at(file, line, "expected code %d with '%s', got %d: %s\n%s", code, part,
            cudajit_error_code(error), cudajit_error_message(error), cudajit_error_log(error));
  cudajit_error_free(error);
}

static void finish_one(void) {
  outcome end;
  struct test *test = wait_for_test(tests, test_count, &end);
  test->process = 0; // a later test may get the same id
  bool was_skipped = end.status == SKIPPED;
  ++*(was_skipped ? &skipped : end.status ? &failed : &passed);
  printf("%s %s%s",
         was_skipped  ? "SKIPPED"
         : end.status ? "FAILED "
                      : "ok     ",
         test->name, was_skipped ? ": " : "\n");
  if (end.death) printf("died: %s\n", end.death);
  CHECK(fseek(test->output, 0, SEEK_SET) == 0);
  for (int c; (c = fgetc(test->output)) != EOF;) putchar(c);
  fclose(test->output);
  remove_folder(test->folder);
}

static bool is_chosen(const char *name, char **prefixes) {
  bool any_wanted = false;
  bool wanted = false;
  for (; *prefixes; prefixes++) {
    const char *prefix = *prefixes + (**prefixes == '-');
    bool matches = strncmp(name, prefix, strlen(prefix)) == 0;
    if (prefix != *prefixes && matches) return false;
    any_wanted |= prefix == *prefixes;
    wanted |= matches;
  }
  return wanted || !any_wanted;
}

// An emulator translates the code that it meets, and the child of a fork inherits the translations.
static void warm_up(void) {
  for (const char *const *name = LIST("constructs", "reduce", "library"); *name; name++)
    for (const char *const *target = LIST("-arch=sm_80", "-arch=cpu", "-arch=opencl"); *target;
         target++) {
      cudajit_program *program;
      cudajit_error_free(try_compile(
          (cudajit_compile_desc){.source = read_file(format("kernels/%s.cu", *name), NULL)},
          LIST(*target), &program));
      cudajit_program_release(program);
    }
}

int main(int argc, char **argv) {
  (void)argc;
  resume_if_child(tests, test_count);
  if (getenv("CUDAJIT_TEST_WARM_UP")) warm_up();
  int running = 0;
  for (struct test *test = tests; test < tests + test_count; test++) {
    if (!is_chosen(test->name, argv + 1)) continue;
    bool alone = strstr(test->name, "_by_itself");
    for (; running >= (alone ? 1 : AT_ONCE); running--) finish_one();
    start_test(test);
    if (alone) finish_one();
    else running++;
  }
  while (running--) finish_one();
  printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
  return failed || !(passed + skipped);
}
