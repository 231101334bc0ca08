#include "program/spelled_layouts.h"

#include <string.h>

static const char *skip_word(const char *text, const char *word) {
  return strncmp(text, word, strlen(word)) == 0 ? text + strlen(word) : text;
}

// Clang prints a type's qualifiers first, and its pointers and dimensions last.
static bool differs(const char *type) {
  static const char *const names[] = {"long",  "wchar_t", "long1",  "long2",  "long3",
                                      "long4", "ulong1",  "ulong2", "ulong3", "ulong4"};
  type = skip_word(skip_word(skip_word(type, "const "), "volatile "), "unsigned ");
  size_t length = strcspn(type, "*&[(");
  length -= length && type[length - 1] == ' ';
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (strlen(names[i]) == length && strncmp(type, names[i], length) == 0) return true;
  return false;
}

// OpenCL's types are the same on every host. We know its programs by the address spaces and the
// images among their parameters.
static bool is_from_opencl(const cudajit_program *program) {
  for (size_t i = 0; i < program->counts[CJ_RECORD_PARAM]; i++)
    if (program->params[i].kind > CUDAJIT_KIND_POINTER ||
        strstr(program->params[i].type, "__global ") ||
        strstr(program->params[i].type, "__constant "))
      return true;
  return false;
}

const char *cj_type_that_differs_on_windows(const cudajit_program *program) {
  if (is_from_opencl(program)) return NULL;
  for (size_t i = 0; i < program->counts[CJ_RECORD_PARAM]; i++)
    if (differs(program->params[i].type)) return program->params[i].type;
  for (size_t i = 0; i < program->counts[CJ_RECORD_GLOBAL]; i++)
    if (differs(program->globals[i].type)) return program->globals[i].type;
  return NULL;
}
