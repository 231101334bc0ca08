#include "entry/descriptor.h"

#include "base/error.h"
#include "base/os/folder.h"
#include "compile/files.h"

#include <string.h>

enum { FIRST_DESC_SIZE = offsetof(cudajit_compile_desc, cancel) + sizeof(void *) };

// Also turns a size of 0 into the text's length.
static cudajit_error *check_file(const char *name, const char *text, size_t *size) {
  if (strnlen(name, CJ_PATH_SIZE) == CJ_PATH_SIZE)
    return cj_error(CUDAJIT_ERROR_LIMIT, "the name '%.40s...' is longer than %d bytes", name,
                    CJ_PATH_SIZE - 1);
  if (!*size) *size = strnlen(text, CJ_MAX_FILE_SIZE + 1);
  if (*size <= CJ_MAX_FILE_SIZE) return NULL;
  return cj_error(CUDAJIT_ERROR_LIMIT, "%s is larger than the limit of %d MiB", name,
                  CJ_MAX_FILE_MIB);
}

cudajit_error *cj_read_compile_descriptor(const cudajit_compile_desc *given,
                                          cudajit_compile_desc *desc) {
  CJ_TRY(cj_read_descriptor("cudajit_compile_desc", given, FIRST_DESC_SIZE, desc, sizeof *desc));
  const struct {
    bool missing;
    const char *name;
  } fields[] = {{!desc->source, "source"},
                {desc->option_count && !desc->options, "options"},
                {desc->header_count && !desc->headers, "headers"},
                {desc->name_expression_count && !desc->name_expressions, "name_expressions"}};
  for (size_t i = 0; i < CJ_COUNT(fields); i++)
    if (fields[i].missing)
      return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "cudajit_compile: %s is NULL",
                      fields[i].name);
  if (!desc->name || !*desc->name) desc->name = "source.cu";
  // For the name "-", Clang would read the host's standard input.
  if (strcmp(desc->name, "-") == 0) desc->name = "./-";
  if (!desc->target || !*desc->target) desc->target = "sm_75";

  for (size_t i = 0; i < desc->header_count; i++) {
    cudajit_header header = desc->headers[i];
    if (!header.name || !header.text)
      return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "headers[%zu].%s is NULL", i,
                      header.name ? "text" : "name");
    CJ_TRY(check_file(header.name, header.text, &header.size));
  }
  CJ_TRY(check_file(desc->name, desc->source, &desc->source_size));
  // Clang recognises UTF-16 only by its byte order mark, so we detect it when there is none.
  const char *text = desc->source;
  if (desc->source_size >= 4 &&
      (text[0] ? !text[1] && text[2] && !text[3] : text[1] && !text[2] && text[3]))
    return cj_error(CUDAJIT_ERROR_COMPILE, "%s is in UTF-16; save it as UTF-8", desc->name);
  return NULL;
}
