// A long or deep source compiles, or is an error. It does not overflow the compiler's stack.
#include "test.h"

static const char *repeated(const char *part, size_t count) {
  char *text = allocate(count * strlen(part) + 1, 1);
  for (char *end = text; count--;) end = stpcpy(end, part);
  return text;
}

static const char *kernel_with(const char *start, const char *link, size_t count, const char *end) {
  return format("struct V { int v; __device__ V next() const { return {v + 1}; } };\n"
                "__device__ V operator+(V a, V b) { return {a.v + b.v}; }\n"
                "__global__ void k(int *p, int x, V a) { *p = %s%s%s; }",
                start, repeated(link, count), end);
}

static void is_too_deep(const char *source, unsigned line) {
  cudajit_error *error = refusal(source, NULL);
  CHECK_EQUAL(cudajit_error_diagnostic(error, 0)->line, line);
  FAILS(error, COMPILE, "the source nests too deeply");
}

TEST(stack_holds_a_chain_of_7000_calls) { compile(kernel_with("(a", "+a", 7000, ").v"), NULL); }

TEST(hook_full_expression) {
  is_too_deep(kernel_with("(a", "+a", 14000, ").v"), 3);
  is_too_deep(kernel_with("(x", ",1", 110000, ")"), 3);
}

TEST(hook_whole_constant) { is_too_deep(format("int table[1%s];", repeated("|1", 110000)), 1); }

TEST(hook_decltype_operand) {
  is_too_deep(format("decltype(1%s) *pointer;", repeated("|1", 110000)), 1);
}

TEST(hook_next_token) {
  const char *negations = repeated("!", 2000000);
  is_too_deep(format("\n#if %s1\n#endif", negations), 2);
  is_too_deep(format("struct S { int f() { return %s1; } };", negations), 1);
}

// Clang would warn after 8 MiB, and go on in a thread on which our hooks crash.
TEST(hook_stack_nearly_exhausted) {
  cudajit_program *program = compile(kernel_with("x", "+1", 40000, ""), NULL);
  CHECK_EQUAL(cudajit_program_diagnostic_count(program), 0);
}
