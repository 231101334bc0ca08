// Implements the functions that read a program and find its kernels and globals by name.
#include "base/error.h"
#include "program/program.h"

#include <ctype.h>
#include <string.h>

static size_t count(const cudajit_program *program, cj_record_tag tag) {
  return program ? program->counts[tag] : 0;
}

static const void *sized(const void *bytes, size_t bytes_size, size_t *size) {
  if (size) *size = bytes_size;
  return bytes;
}

const char *cudajit_program_target(const cudajit_program *program) {
  return program ? program->target_name : "";
}

const char *cudajit_program_host_abi(const cudajit_program *program) {
  return program ? cj_abi_name(program->abi) : "";
}

const char *cudajit_program_ptx(const cudajit_program *program, size_t *size) {
  return program ? sized(program->ptx, program->ptx_size, size) : sized("", 0, size);
}

const void *cudajit_program_cubin(const cudajit_program *program, size_t *size) {
  return program ? sized(program->cubin, program->cubin_size, size) : sized(NULL, 0, size);
}

static const char *text_or_empty(const char *text, size_t *size) {
  return text ? sized(text, strlen(text), size) : sized("", 0, size);
}

const char *cudajit_program_opencl(const cudajit_program *program, size_t *size) {
  return text_or_empty(program ? program->opencl : NULL, size);
}

const char *cudajit_program_host_source(const cudajit_program *program, size_t *size) {
  return text_or_empty(program ? program->host_source : NULL, size);
}

const void *cudajit_program_save(const cudajit_program *program, size_t *size) {
  return program ? sized(program->bytes.data, program->bytes.size, size) : sized(NULL, 0, size);
}

const char *cudajit_program_log(const cudajit_program *program) {
  return program && program->log ? program->log : "";
}

size_t cudajit_program_diagnostic_count(const cudajit_program *program) {
  return count(program, CJ_RECORD_DIAGNOSTIC);
}

const cudajit_diagnostic *cudajit_program_diagnostic(const cudajit_program *program, size_t index) {
  return index < count(program, CJ_RECORD_DIAGNOSTIC) ? &program->diagnostics[index] : NULL;
}

size_t cudajit_program_kernel_count(const cudajit_program *program) {
  return count(program, CJ_RECORD_KERNEL);
}

const cudajit_kernel_info *cudajit_program_kernel(const cudajit_program *program, size_t index) {
  return index < count(program, CJ_RECORD_KERNEL) ? &program->kernels[index] : NULL;
}

size_t cudajit_program_global_count(const cudajit_program *program) {
  return count(program, CJ_RECORD_GLOBAL);
}

const cudajit_global_info *cudajit_program_global(const cudajit_program *program, size_t index) {
  return index < count(program, CJ_RECORD_GLOBAL) ? &program->globals[index] : NULL;
}

size_t cudajit_program_dependency_count(const cudajit_program *program) {
  return count(program, CJ_RECORD_DEPENDENCY);
}

const char *cudajit_program_dependency(const cudajit_program *program, size_t index) {
  return index < count(program, CJ_RECORD_DEPENDENCY) ? program->dependencies[index] : NULL;
}

void cj_append_signature(cj_buffer *text, const cudajit_kernel_info *kernel) {
  cj_buffer_printf(text, "%s(", kernel->name);
  for (size_t i = 0; i < kernel->param_count; i++) {
    const cudajit_param_info *param = kernel->params[i];
    size_t length = strlen(param->type);
    bool spaced = *param->name && length && !strchr("*&", param->type[length - 1]);
    cj_buffer_printf(text, "%s%s%s%s", i ? ", " : "", param->type, spaced ? " " : "", param->name);
    if (!length) cj_buffer_printf(text, "%zu bytes", param->size);
  }
  cj_buffer_printf(text, ")");
}

static bool in_word(char c) { return isalnum((unsigned char)c) || c == '_' || (c & 0x80); }

// Skips white space, and returns whether it separated two words.
static bool skip_space(const char **text, char previous) {
  const char *start = *text;
  while (isspace((unsigned char)**text)) ++*text;
  return *text != start && in_word(previous) && in_word(**text);
}

static bool same_tokens(const char *a, const char *b) {
  for (char previous = 0;; previous = *a++, b++) {
    if (skip_space(&a, previous) != skip_space(&b, previous) || *a != *b) return false;
    if (!*a) return true;
  }
}

static cj_name entry(const cudajit_program *program, cj_record_tag tag, size_t index) {
  if (tag == CJ_RECORD_FUNCTION) return program->functions[index];
  if (tag == CJ_RECORD_KERNEL)
    return (cj_name){program->kernels[index].name, program->kernels[index].symbol};
  return (cj_name){program->globals[index].name, program->globals[index].symbol};
}

// The message lists the name's overloads if it has any, and otherwise the names that the program
// does have.
static cudajit_error *not_found(const cudajit_program *program, cj_record_tag tag, const char *name,
                                bool overloaded) {
  enum { MOST_LISTED = 8 };
  const char *what = tag == CJ_RECORD_KERNEL   ? "kernel"
                     : tag == CJ_RECORD_GLOBAL ? "global"
                                               : "function";
  cj_buffer text = {0};
  cj_buffer_printf(&text,
                   overloaded ? "more than one %s is named '%s'; use the symbol of one:"
                              : "the program has no %s '%s'; it has",
                   what, name);
  size_t listed = 0;
  for (size_t i = 0; i < count(program, tag); i++) {
    cj_name other = entry(program, tag, i);
    if (overloaded && !same_tokens(other.expression, name)) continue;
    if (++listed > MOST_LISTED) continue;
    cj_buffer_printf(&text, "%s%s", listed > 1 ? ", " : " ",
                     overloaded ? other.symbol : other.expression);
    if (overloaded && tag == CJ_RECORD_KERNEL) {
      cj_buffer_printf(&text, " for ");
      cj_append_signature(&text, &program->kernels[i]);
    }
  }
  if (!listed) cj_buffer_printf(&text, " none");
  if (listed > MOST_LISTED) cj_buffer_printf(&text, " and %zu more", listed - MOST_LISTED);
  if (!overloaded && strchr(name, '<'))
    cj_buffer_printf(&text, ". To instantiate a template, pass it as a name expression");
  cudajit_error *error =
      text.failed ? cj_out_of_memory() : cj_error(CUDAJIT_ERROR_NOT_FOUND, "%s", text.data);
  cj_buffer_free(&text);
  return error;
}

static cudajit_error *find(const cudajit_program *program, cj_record_tag tag, const char *name,
                           size_t *index) {
  const char *symbol = name;
  for (size_t i = 0; i < count(program, CJ_RECORD_NAME); i++)
    if (same_tokens(program->names[i].expression, name)) symbol = program->names[i].symbol;
  for (*index = 0; *index < count(program, tag); ++*index)
    if (strcmp(entry(program, tag, *index).symbol, symbol) == 0) return NULL;

  size_t matches = 0;
  for (size_t i = 0; i < count(program, tag); i++)
    if (same_tokens(entry(program, tag, i).expression, name)) {
      *index = i;
      matches++;
    }
  return matches == 1 ? NULL : not_found(program, tag, name, matches > 1);
}

cudajit_error *cudajit_program_find_kernel(const cudajit_program *program, const char *name,
                                           const cudajit_kernel_info **kernel) {
  CJ_RESULT(kernel);
  CJ_REQUIRE(program);
  CJ_REQUIRE(name);
  size_t index;
  CJ_TRY(find(program, CJ_RECORD_KERNEL, name, &index));
  *kernel = &program->kernels[index];
  return NULL;
}

cudajit_error *cudajit_program_find_global(const cudajit_program *program, const char *name,
                                           const cudajit_global_info **global) {
  CJ_RESULT(global);
  CJ_REQUIRE(program);
  CJ_REQUIRE(name);
  size_t index;
  CJ_TRY(find(program, CJ_RECORD_GLOBAL, name, &index));
  *global = &program->globals[index];
  return NULL;
}

cudajit_error *cj_program_find_function(const cudajit_program *program, const char *name,
                                        const char **symbol) {
  size_t index;
  CJ_TRY(find(program, CJ_RECORD_FUNCTION, name, &index));
  *symbol = program->functions[index].symbol;
  return NULL;
}
