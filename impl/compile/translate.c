// cudajit_translate, and how it tells a whole program from a file of kernels.
#include "base/error.h"
#include "compile/attempt.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool in_word(char c) { return isalnum((unsigned char)c) || c == '_'; }

static bool starts(const char *at, const char *end, const char *text) {
  return (size_t)(end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

// Past the comment, literal, word or character that starts here.
static const char *skip(const char *at, const char *end) {
  if (starts(at, end, "//") || starts(at, end, "/*")) {
    const char *closer = at[1] == '/' ? "\n" : "*/";
    const char *found = memmem(at + 2, (size_t)(end - at - 2), closer, strlen(closer));
    return found ? found + strlen(closer) : end;
  }
  char first = *at++;
  if (first == '"' || first == '\'')
    while (at < end) {
      char next = *at++;
      if (next == first || next == '\n') break;
      at += next == '\\' && at < end;
    }
  while (in_word(first) && at < end && in_word(*at)) at++;
  return at;
}

static bool has_host_code(const char *at, const char *end) {
  static const char *const calls[] = {"main", "cudaMalloc", "cudaMemcpy", "cudaFree"};
  for (const char *next; at < end; at = next) {
    if (starts(at, end, "<<<")) return true;
    next = skip(at, end);
    const char *after = next;
    while (in_word(*at) && after < end && isspace((unsigned char)*after)) after++;
    for (size_t i = 0; i < CJ_COUNT(calls); i++)
      if (starts(at, end, calls[i]) && at + strlen(calls[i]) == next && starts(after, end, "("))
        return true;
  }
  return false;
}

cudajit_error *cudajit_translate(const cudajit_compile_desc *desc, cudajit_program **program) {
  CJ_RESULT(program);
  CJ_REQUIRE(desc);
  cudajit_compile_desc own;
  CJ_TRY(cj_read_compile_descriptor(desc, &own));
  const char **options = (const char **)calloc(own.option_count + 3, sizeof *options);
  if (!options) return cj_out_of_memory();
  options[0] = has_host_code(own.source, own.source + own.source_size) ? "--host-code=true"
                                                                       : "--host-code=false";
  options[1] = "--language=cuda";
  options[2] = "-arch=opencl";
  for (size_t i = 0; i < own.option_count; i++) options[3 + i] = own.options[i];
  own.struct_size = sizeof own;
  own.options = options;
  own.option_count += 3;
  cudajit_error *error = cudajit_compile(&own, program);
  free((void *)options);
  if (error || *cudajit_program_opencl(*program, NULL)) return error;
  cudajit_program_release(*program);
  *program = NULL;
  return cj_error(CUDAJIT_ERROR_OPTION, "a translation is for the target opencl; leave -arch out");
}
