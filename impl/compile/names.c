#include "compile/names.h"

#include "base/error.h"
#include "bridge/bridge.h"

#include <ctype.h>
#include <string.h>

// Skips a character literal. A quote after a digit is only a digit separator.
static const char *skip_literal(const char *quote, const char *start) {
  if (quote > start && isxdigit((unsigned char)quote[-1])) return quote;
  const char *end = quote + 1;
  for (; *end && *end != '\''; end++)
    if (*end == '\\' && end[1]) end++;
  return *end ? end : NULL;
}

static const char *fault_in(const char *expression) {
  if (!expression[strspn(expression, " \t\r\n")]) return "is empty";
  size_t depth = 0;
  for (const char *at = expression; *at; at++) {
    if (*at == '\'' && !(at = skip_literal(at, expression))) return "has an unclosed quote";
    if (strchr(";#\\\"", *at)) return "holds one of ; # \\ \"";
    if (*at == '/' && (at[1] == '/' || at[1] == '*')) return "holds a comment";
    if (strchr("([{", *at) || strncmp(at, "<%", 2) == 0) depth++;
    if ((strchr(")]}", *at) || strncmp(at, "%>", 2) == 0) && !depth--)
      return "closes a bracket that it did not open";
  }
  return depth ? "leaves a bracket open" : NULL;
}

cudajit_error *cj_append_name_expression(cj_buffer *source, size_t index, const char *expression) {
  if (!expression)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "name_expressions[%zu] is NULL", index);
  const char *fault = fault_in(expression);
  if (fault)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "the name expression '%s' %s; write it like reduce<float, 256>", expression,
                    fault);
  cj_buffer_printf(source,
                   "\n\n#line 1 \"<name expression %zu>\"\nvoid " CJ_NAME_FUNCTION
                   "%zu() { (void)(\n#line 1\n",
                   index + 1, index);
  for (const char *at = expression; *at; at++)
    cj_buffer_append(source, isspace((unsigned char)*at) ? " " : at, 1);
  cj_buffer_printf(source, "); }\n");
  return NULL;
}
