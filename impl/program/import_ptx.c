// Finds the target, the kernels and the variables of PTX. We read only the declarations outside of
// functions, and leave all other checks to the driver.
#include "base/error.h"
#include "program/import.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *next; // in a text that ends with a NUL
  // The current token is a word, a directive, a string or one other character. It is empty at the
  // end.
  const char *token;
  size_t length;
  cj_buffer *records;
} reader;

static bool in_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '$' || c == '%';
}

static const char *skip_space(const char *at) {
  for (;;) {
    at += strspn(at, " \t\r\n\f\v");
    if (at[0] == '/' && at[1] == '/') {
      at += strcspn(at, "\n");
    } else if (at[0] == '/' && at[1] == '*') {
      const char *end = strstr(at + 2, "*/");
      at = end ? end + 2 : at + strlen(at);
    } else {
      return at;
    }
  }
}

static void advance(reader *in) {
  const char *at = in->token = skip_space(in->next);
  if (*at == '"') {
    for (at++; *at && *at != '"' && *at != '\n'; at++) at += *at == '\\' && at[1];
    at += *at == '"';
  } else if (*at == '.' || in_word(*at)) {
    do at++;
    while (in_word(*at));
  } else if (*at) {
    at++;
  }
  in->length = (size_t)(at - in->token);
  in->next = at;
}

static bool is(const reader *in, const char *text) {
  return in->length == strlen(text) && memcmp(in->token, text, in->length) == 0;
}

static bool take(reader *in, const char *text) {
  bool found = is(in, text);
  if (found) advance(in);
  return found;
}

static uint64_t take_number(reader *in) {
  uint64_t number = strtoull(in->token, NULL, 0);
  advance(in);
  return number;
}

// Skips the bracket that is the current token, and everything up to its partner.
static void skip_brackets(reader *in, const char *open, const char *close) {
  size_t depth = 0;
  do {
    if (is(in, open)) depth++;
    else if (is(in, close)) depth--;
    advance(in);
  } while (depth && in->length);
}

// Returns the bytes of a type such as .b32 or .f16x2, or 0 for any other directive.
static uint64_t type_bytes(const reader *in) {
  if (in->length < 3 || !strchr("bfsu", in->token[1])) return 0;
  const char *digits = in->token + 2 + (in->token[1] == 'b' && in->token[2] == 'f');
  if (*digits < '1' || *digits > '9') return 0;
  char *rest;
  uint64_t bits = strtoull(digits, &rest, 10);
  return bits > 128 ? 0 : bits / 8 * (*rest == 'x' ? 2 : 1);
}

typedef struct {
  uint64_t bytes, alignment; // of one element
  bool managed;
} declared_type;

static declared_type take_type(reader *in) {
  declared_type type = {0};
  uint64_t lanes = 1;
  bool of_pointee = false; // after .ptr, an alignment is that of the memory pointed to
  while (*in->token == '.') {
    if (take(in, ".align")) {
      uint64_t alignment = take_number(in);
      if (!of_pointee) type.alignment = alignment;
      continue;
    }
    if (take(in, ".attribute") && is(in, "(")) {
      const char *start = in->token;
      skip_brackets(in, "(", ")");
      type.managed |= memmem(start, (size_t)(in->token - start), ".managed", 8) != NULL;
      continue;
    }
    of_pointee |= is(in, ".ptr");
    if (is(in, ".v2") || is(in, ".v4") || is(in, ".v8")) lanes = (uint64_t)(in->token[2] - '0');
    if (type_bytes(in)) type.bytes = type_bytes(in);
    advance(in);
  }
  type.bytes *= lanes;
  if (!type.alignment) type.alignment = type.bytes;
  return type;
}

// Reads the dimensions after a name. The result is 0 if one is left out, or if it overflows.
static uint64_t take_size(reader *in, uint64_t bytes) {
  while (take(in, "[")) {
    if (is(in, "]") || __builtin_mul_overflow(bytes, take_number(in), &bytes)) bytes = 0;
    take(in, "]");
  }
  return bytes;
}

// Skips an initial value, and returns how many numbers or addresses it has.
static uint64_t skip_values(reader *in) {
  uint64_t count = 1;
  for (size_t depth = 0; in->length && !is(in, ";") && (depth || !is(in, ",")); advance(in)) {
    if (is(in, "{")) depth++;
    else if (is(in, "}") && depth) depth--;
    else if (is(in, ",")) count++;
  }
  return count;
}

static void read_variables(reader *in, cudajit_space space) {
  declared_type type = take_type(in);
  do {
    const reader name = *in;
    if (!in_word(*name.token)) return;
    advance(in);
    uint64_t size = take_size(in, type.bytes);
    if (take(in, "=")) {
      uint64_t count = skip_values(in);
      if (!size) size = count * type.bytes;
    }
    // Textures and samplers have no size. A name with a $ is one of the compiler's own.
    if (size && *name.token != '$')
      cj_format_write(in->records, (cj_record){CJ_RECORD_GLOBAL,
                                               {size, type.alignment,
                                                type.managed ? CUDAJIT_SPACE_MANAGED : space},
                                               {name.token, name.token, ""},
                                               {name.length, name.length}});
  } while (take(in, ","));
}

static cudajit_error *read_kernel(reader *in) {
  const reader name = *in;
  if (!in_word(*name.token))
    return cj_error(CUDAJIT_ERROR_BAD_PROGRAM, "an .entry of the PTX has no name");
  cj_format_write(in->records, (cj_record){CJ_RECORD_KERNEL, .strings = {name.token, name.token},
                                           .sizes = {name.length, name.length}});
  advance(in);
  if (!take(in, "(") || take(in, ")")) return NULL;
  while (take(in, ".param")) {
    declared_type type = take_type(in);
    advance(in);
    uint64_t size = take_size(in, type.bytes);
    if (!size || size > UINT16_MAX) break;
    cj_format_write(in->records, (cj_record){CJ_RECORD_PARAM,
                                             {size, type.alignment, CUDAJIT_KIND_BYTES},
                                             .strings = {"", ""}});
    if (take(in, ")")) return NULL;
    if (!take(in, ",")) break;
  }
  return cj_error(CUDAJIT_ERROR_BAD_PROGRAM, "cannot read the parameters of %.*s in the PTX",
                  (int)(name.length < 500 ? name.length : 500), name.token);
}

static cudajit_error *read_target(reader *in) {
  if (!take(in, ".version"))
    return cj_error(CUDAJIT_ERROR_BAD_PROGRAM,
                    "this is neither a cubin nor PTX, which starts with .version");
  unsigned version = 10 * (unsigned)take_number(in);
  if (*in->token == '.') version += (unsigned)strtoul(in->token + 1, NULL, 10);
  advance(in);
  if (take(in, ".target")) do {
      if (strncmp(in->token, "sm_", 3) == 0 || strncmp(in->token, "compute_", 8) == 0) {
        char *rest;
        unsigned sm = (unsigned)strtoul(strchr(in->token, '_') + 1, &rest, 10);
        return cj_import_target(sm, (char)(in_word(*rest) ? *rest : 0), version, in->records);
      }
      advance(in);
    } while (take(in, ","));
  return cj_error(CUDAJIT_ERROR_BAD_PROGRAM,
                  "the PTX names no GPU in a .target after its .version");
}

static cudajit_error *read_module(reader *in) {
  advance(in);
  CJ_TRY(read_target(in));
  while (in->length) {
    if (take(in, ".address_size")) {
      if (take_number(in) != 64)
        return cj_error(CUDAJIT_ERROR_UNSUPPORTED, "the PTX does not have 64-bit addresses");
    } else if (take(in, ".entry")) {
      CJ_TRY(read_kernel(in));
    } else if (take(in, ".global")) {
      read_variables(in, CUDAJIT_SPACE_GLOBAL);
    } else if (take(in, ".const")) {
      read_variables(in, CUDAJIT_SPACE_CONSTANT);
    } else if (is(in, "{")) {
      skip_brackets(in, "{", "}");
    } else if (is(in, "(")) {
      skip_brackets(in, "(", ")");
    } else {
      take(in, ".extern"); // what it declares is not defined here
      advance(in);
    }
  }
  return NULL;
}

cudajit_error *cj_import_ptx(const char *text, size_t size, cj_buffer *records) {
  static const char mark[] = "\xef\xbb\xbf";
  if (size >= strlen(mark) && memcmp(text, mark, strlen(mark)) == 0)
    text += strlen(mark), size -= strlen(mark);
  while (size && !text[size - 1]) size--; // NVRTC counts the NUL
  cj_buffer copy = {0};
  cj_buffer_append(&copy, text, size);
  if (copy.failed) return cj_out_of_memory();
  cudajit_error *error = read_module(&(reader){cj_buffer_text(&copy), .records = records});
  if (!error && strlen(copy.data) != size)
    error = cj_error(CUDAJIT_ERROR_BAD_PROGRAM, "the PTX has a NUL at byte %zu", strlen(copy.data));
  if (!error) cj_format_write(records, (cj_record){CJ_RECORD_PTX, .strings = {copy.data}});
  cj_buffer_free(&copy);
  return error;
}
