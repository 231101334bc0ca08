// The test runner. Each test runs in a process of its own, in the tests folder.
#ifndef TEST_H
#define TEST_H

#include "cudajit.h"
#include "platform.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void register_test(const char *name, void (*run)(void));
// The part of a name before its first underscore is its group. A test with "_by_itself" in its name
// runs while no other test does.
#define TEST(name)                                                                                 \
  static void name(void);                                                                          \
  __attribute__((constructor)) static void register_##name(void) { register_test(#name, name); }   \
  static void name(void)

__attribute__((format(printf, 3, 4))) _Noreturn void fail_at(const char *file, int line,
                                                             const char *format, ...);
_Noreturn void skip(const char *reason);

#define FAIL(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)
#define CHECK(condition) ((condition) ? (void)0 : FAIL("%s", #condition))
#define CHECK_EQUAL(got, expected)                                                                 \
  check_equal_at(__FILE__, __LINE__, #got, (long long)(got), (long long)(expected))
#define CHECK_TEXT(got, expected) check_text_at(__FILE__, __LINE__, got, expected, true)
#define CHECK_CONTAINS(got, part) check_text_at(__FILE__, __LINE__, got, part, false)
#define OK(call) check_error_at(__FILE__, __LINE__, call, CUDAJIT_OK, "")
// Checks that the error has this code and that its message contains `part`. Frees the error.
#define FAILS(call, code, part) check_error_at(__FILE__, __LINE__, call, CUDAJIT_ERROR_##code, part)

void check_equal_at(const char *file, int line, const char *what, long long got,
                    long long expected);
void check_text_at(const char *file, int line, const char *got, const char *expected, bool whole);
void check_error_at(const char *file, int line, cudajit_error *error, cudajit_code code,
                    const char *part);

// The build sets this to 1 for the fully static test programs.
#ifndef STATIC_PROGRAM
#define STATIC_PROGRAM 0
#endif

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
// A list of strings that ends with NULL.
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

// ---- helpers.c. What these return lives until the test ends.

void *allocate(size_t count, size_t size);
__attribute__((format(printf, 1, 2))) char *format(const char *format, ...);
// Returns how often `part` occurs in `text`.
size_t count_in(const char *text, const char *part);
char *read_file(const char *path, size_t *size);
// Returns the path of `name` in the test's private folder.
char *scratch(const char *name);
char *write_scratch(const char *name, const char *text);
size_t list_length(const char *const *list);

// Returns the process's mapped bytes, less the free bytes that malloc holds.
size_t memory_in_use(void);
size_t resident_bytes(void);

uint64_t random_bits(void);
double random_between(double low, double high);
float *random_floats(size_t count, double low, double high);

// Calls cudajit_compile, and leaves the PTX in the folder CUDAJIT_TEST_PTX for ptxas to check.
cudajit_error *try_compile(cudajit_compile_desc desc, const char *const *options,
                           cudajit_program **program);
cudajit_program *compile(const char *source, const char *const *options);
const char *ptx_of(const char *source, const char *const *options);
cudajit_program *restored(const char *path);
bool same_programs(const cudajit_program *a, const cudajit_program *b);
// Returns the error of a compile that has to fail.
cudajit_error *refusal(const char *source, const char *const *options);

// end_capture returns what was written to a standard stream since start_capture.
void start_capture(FILE *stream);
char *end_capture(FILE *stream);

#endif
