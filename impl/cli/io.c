// Reads and writes the command's files, and reports its failures.
#include "cli.h"

#include "base/os/command.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_INPUT_MIB = 256 };

void fail(int status, const char *format, ...) {
  va_list args;
  va_start(args, format);
  fputs("cudajit: ", stderr);
  vfprintf(stderr, format, args);
  fputc('\n', stderr);
  va_end(args);
  exit(status);
}

void check(cudajit_error *error) {
  if (!error) return;
  if (*cudajit_error_log(error)) {
    fputs(cudajit_error_log(error), stderr);
    exit(EXIT_FAULT);
  }
  cudajit_code code = cudajit_error_code(error);
  bool usage = code == CUDAJIT_ERROR_OPTION || code == CUDAJIT_ERROR_TARGET ||
               code == CUDAJIT_ERROR_INVALID_ARGUMENT;
  fail(usage ? EXIT_USAGE : EXIT_FAULT, "%s", cudajit_error_message(error));
}

void *allocate(size_t count, size_t size) {
  void *memory = calloc(count, size);
  if (!memory) fail(EXIT_FAULT, "out of memory");
  return memory;
}

FILE *start_text(contents *text) {
  FILE *stream = open_memstream(&text->bytes, &text->size);
  if (!stream) fail(EXIT_FAULT, "out of memory");
  return stream;
}

static void finish_text(FILE *stream) {
  if (ferror(stream) || fclose(stream)) fail(EXIT_FAULT, "out of memory");
}

void write_text(FILE *stream, contents *text, const char *path) {
  finish_text(stream);
  write_file(path, text->bytes, text->size);
  free(text->bytes);
}

contents read_file(const char *path) {
  FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rb");
  if (!file) fail(EXIT_FAULT, "cannot read %s: %s", path, strerror(errno));
  struct stat status;
  size_t known = fstat(fileno(file), &status) ? 0 : (size_t)status.st_size;
  contents text;
  FILE *copy = start_text(&text);
  for (size_t size = 0; !feof(file);) {
    char chunk[1 << 16];
    size_t got = fread(chunk, 1, sizeof chunk, file);
    if (ferror(file)) fail(EXIT_FAULT, "cannot read %s: %s", path, strerror(errno));
    size += fwrite(chunk, 1, got, copy);
    if ((size > known ? size : known) > (size_t)MAX_INPUT_MIB << 20)
      fail(EXIT_FAULT, "%s is larger than the limit of %d MiB", path, MAX_INPUT_MIB);
  }
  if (file != stdin) fclose(file);
  finish_text(copy);
  return text;
}

static bool write_all(FILE *file, const void *bytes, size_t size) {
  if (!file) return false;
  bool written = fwrite(bytes, 1, size, file) == size;
  return fclose(file) == 0 && written;
}

void write_file(const char *path, const void *bytes, size_t size) {
  if (!path || strcmp(path, "-") == 0) {
    fwrite(bytes, 1, size, stdout); // main checks the stream
    return;
  }
  // If the path is a device, a pipe or a symbolic link, we write to it instead of replacing it.
  if (cj_command_is_special_file(path)) {
    if (write_all(fopen(path, "wb"), bytes, size)) return;
    fail(EXIT_FAULT, "cannot write %s: %s", path, strerror(errno));
  }
  char *temporary;
  if (asprintf(&temporary, "%s.%d~", path, (int)getpid()) < 0) fail(EXIT_FAULT, "out of memory");
  if (!write_all(fopen(temporary, "wbx"), bytes, size) || rename(temporary, path)) {
    int cause = errno;
    remove(temporary);
    fail(EXIT_FAULT, "cannot write %s: %s", path, strerror(cause));
  }
  free(temporary);
}

void print_json_string(const char *text) {
  putchar('"');
  for (; *text; text++)
    if ((unsigned char)*text < ' ') printf("\\u%04x", (unsigned)*text);
    else printf("%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
  putchar('"');
}
