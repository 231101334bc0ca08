#include "tune/expression.h"

#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_NESTED = 64 };

typedef struct {
  const char *at;
  cj_variables variables;
  unsigned depth;
  bool is_skipped; // within a branch that is not taken, where arithmetic cannot fail
  const char *fault, *fault_at;
} parser;

// The longer spellings come first. A higher level binds more tightly.
static const struct operation {
  char text[3];
  char code;
  int level;
} operations[] = {{"||", 'o', 1}, {"&&", 'a', 2}, {"==", '=', 6}, {"!=", '!', 6}, {"<=", '[', 7},
                  {">=", ']', 7}, {"<<", 'l', 8}, {">>", 'r', 8}, {"|", '|', 3},  {"^", '^', 4},
                  {"&", '&', 5},  {"<", '<', 7},  {">", '>', 7},  {"+", '+', 9},  {"-", '-', 9},
                  {"*", '*', 10}, {"/", '/', 10}, {"%", '%', 10}};

static int64_t refuse(parser *p, const char *fault) {
  if (!p->fault) p->fault = fault, p->fault_at = p->at;
  p->at = "";
  return 0;
}

static void skip_spaces(parser *p) { p->at += strspn(p->at, " \t\r\n"); }

static bool take(parser *p, char wanted) {
  skip_spaces(p);
  if (*p->at != wanted) return false;
  p->at++;
  return true;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

size_t cj_name_length(const char *text) {
  static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  return is_digit(*text) ? 0 : strspn(text, letters);
}

static bool compare(char code, int64_t a, int64_t b) {
  if (code == '=' || code == '!') return (a == b) == (code == '=');
  if (code == '<' || code == ']') return (a < b) == (code == '<');
  return (a > b) == (code == '>');
}

// Returns false if the result is undefined.
static bool apply(char code, int64_t a, int64_t b, int64_t *result) {
  switch (code) {
  case '+':
    return !__builtin_add_overflow(a, b, result);
  case '-':
    return !__builtin_sub_overflow(a, b, result);
  case '*':
    return !__builtin_mul_overflow(a, b, result);
  case '/':
  case '%':
    if (!b || (a == INT64_MIN && b == -1)) return false;
    *result = code == '/' ? a / b : a % b;
    return true;
  case 'l':
  case 'r':
    if (b < 0 || b > 62) return false;
    *result = a >> b;
    return code == 'r' || !__builtin_mul_overflow(a, INT64_C(1) << b, result);
  case 'o':
  case 'a':
    *result = code == 'o' ? a || b : a && b;
    return true;
  case '|':
  case '&':
  case '^':
    *result = code == '|' ? a | b : code == '&' ? a & b : a ^ b;
    return true;
  default:
    *result = compare(code, a, b);
    return true;
  }
}

static int64_t calculate(parser *p, char code, int64_t a, int64_t b) {
  int64_t result = 0;
  if (apply(code, a, b, &result) || p->is_skipped) return result;
  return refuse(p, "a division by zero or an overflow");
}

// NOLINTBEGIN(misc-no-recursion): MOST_NESTED bounds the depth
static int64_t expression(parser *p);

static int64_t closed(parser *p, char ending) {
  int64_t value = expression(p);
  return take(p, ending) ? value : refuse(p, "a syntax error");
}

static int64_t named(parser *p, size_t length) {
  const char *name = p->at;
  p->at += length;
  bool is_min = strncmp(name, "min", 3) == 0;
  if (length == 3 && (is_min || strncmp(name, "max", 3) == 0) && take(p, '(')) {
    int64_t first = closed(p, ',');
    int64_t second = closed(p, ')');
    return (first < second) == is_min ? first : second;
  }
  for (size_t i = 0; i < p->variables.count; i++) {
    const cj_variable *each = &p->variables.items[i];
    if (strncmp(each->name, name, length) != 0 || each->name[length]) continue;
    if (each->is_number) return each->value;
    p->at = name;
    return refuse(p, "a parameter whose values are not all integers");
  }
  p->at = name;
  return refuse(p, "a name that is no parameter");
}

static int64_t number(parser *p) {
  if (!is_digit(*p->at)) return refuse(p, "a syntax error");
  char *end;
  errno = 0;
  int64_t value = strtoll(p->at, &end, 0);
  if (errno) return refuse(p, "a number that is too large");
  p->at = end;
  return value;
}

static int64_t operand(parser *p) {
  if (p->depth >= MOST_NESTED) return refuse(p, "too deep a nesting");
  p->depth++;
  int64_t value;
  if (take(p, '(')) value = closed(p, ')');
  else if (take(p, '!')) value = !operand(p);
  else if (take(p, '~')) value = ~operand(p);
  else if (take(p, '-')) value = calculate(p, '-', 0, operand(p));
  else if (cj_name_length(p->at)) value = named(p, cj_name_length(p->at));
  else value = number(p);
  p->depth--;
  return value;
}

static const struct operation *next_operation(parser *p) {
  skip_spaces(p);
  for (const struct operation *each = operations; each < operations + CJ_COUNT(operations); each++)
    if (*p->at == each->text[0] && (!each->text[1] || p->at[1] == each->text[1])) return each;
  return NULL;
}

static int64_t binary(parser *p, int lowest_level) {
  int64_t left = operand(p);
  for (const struct operation *next; (next = next_operation(p)) && next->level >= lowest_level;) {
    p->at += strlen(next->text);
    bool before = p->is_skipped;
    p->is_skipped |= next->code == (left ? 'o' : 'a');
    int64_t right = binary(p, next->level + 1);
    p->is_skipped = before;
    left = calculate(p, next->code, left, right);
  }
  return left;
}

static int64_t expression(parser *p) {
  int64_t condition = binary(p, 1);
  if (!take(p, '?')) return condition;
  bool before = p->is_skipped;
  p->depth++;
  p->is_skipped = before || !condition;
  int64_t first = closed(p, ':');
  p->is_skipped = before || condition;
  int64_t second = expression(p);
  p->is_skipped = before;
  p->depth--;
  return condition ? first : second;
}
// NOLINTEND(misc-no-recursion)

cudajit_error *cj_evaluate(const char *text, cj_variables variables, int64_t *values, size_t most) {
  parser p = {text, variables, .depth = 0};
  size_t count = 0;
  do values[count++] = expression(&p);
  while (count < most && take(&p, ','));
  if (*p.at) refuse(&p, *p.at == ',' ? "too many values" : "a syntax error");
  if (!p.fault) return NULL;
  return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "the expression '%.200s' has %s at column %zu",
                  text, p.fault, (size_t)(p.fault_at - text) + 1);
}
