// Implements a kernel's printf. The arguments are packed in order, each aligned to its size.
#include "base/os/c_locale.h"
#include "run/cpu/check/check.h"
#include "run/cpu/cpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *bytes;
  size_t offset;
  int count;
  const char *fault; // what --check found wrong with the last argument
} arguments;

static void take(arguments *from, void *value, size_t size) {
  from->offset = (from->offset + size - 1) / size * size;
  if (!cj_cpu_is_part(from->bytes, from->offset, size)) from->fault = "is missing or too small";
  else if (from->bytes) memcpy(value, from->bytes + from->offset, size);
  from->offset += size;
  from->count++;
}

#define APPEND(Type, text, conversion, from)                                                       \
  do {                                                                                             \
    Type value = 0;                                                                                \
    take(from, (void *)&value, sizeof value);                                                      \
    cj_buffer_printf(text, conversion, value);                                                     \
  } while (0)

static void append_string(const char *conversion, arguments *from, cj_buffer *text) {
  const char *string = NULL;
  take(from, (void *)&string, sizeof string);
  const char *dot = strchr(conversion, '.');
  size_t most = dot && dot[1] != '-' ? strtoul(dot + 1, NULL, 10) : SIZE_MAX;
  if (string && !cj_cpu_is_string(string, most))
    from->fault = "is no string in the device's memory";
  else cj_buffer_printf(text, conversion, string ? string : "(null)");
}

// Formats one conversion, which starts at its percent sign, and returns the text after it.
static const char *convert(const char *at, arguments *from, cj_buffer *text) {
  cj_buffer rebuilt = {0};
  for (cj_buffer_append(&rebuilt, at++, 1); *at && strchr("-+ #0123456789.*h", *at); at++)
    if (*at == '*') APPEND(int, &rebuilt, "%d", from);
    else cj_buffer_append(&rebuilt, at, 1);
  size_t longs = strspn(at, "lzjtL");
  char kind = at[longs];
  bool integer = kind && strchr("diouxX", kind);
  const bool long_is_short =
      cj_this_worker->launch->kernel->module->program->abi == CJ_ABI_WINDOWS_X64;
  bool is_wide = integer && longs && !(long_is_short && longs == 1 && *at == 'l');
  cj_buffer_printf(&rebuilt, "%s%c", is_wide ? "ll" : "", kind);
  const char *conversion = cj_buffer_text(&rebuilt);
  if (rebuilt.failed) text->failed = true;
  else if (is_wide) APPEND(long long, text, conversion, from);
  else if (integer || kind == 'c') APPEND(int, text, conversion, from);
  else if (kind && strchr("aAeEfFgG", kind)) APPEND(double, text, conversion, from);
  else if (kind == 's') append_string(conversion, from, text);
  else if (kind == 'p') APPEND(const char *, text, conversion, from);
  else cj_buffer_printf(text, "%s", kind == '%' ? "%" : conversion);
  cj_buffer_free(&rebuilt);
  return at + longs + (kind != 0);
}

// As on the GPU, this returns the number of arguments. It makes a single write, so that the output
// of different threads does not mix.
int cj_cpu_print(const char *format, const char *arguments_bytes) {
  if (!format) return -1;
  if (!cj_cpu_is_string(format, SIZE_MAX))
    cj_cpu_fail(true, "the format of printf at %.*s is no string in the device's memory",
                CJ_LINE(cj_cpu_caller()));
  arguments from = {.bytes = arguments_bytes};
  cj_buffer text = {0};
  cj_locale hosts_locale = cj_use_c_locale();
  while (*format && !from.fault) {
    size_t plain = strcspn(format, "%");
    cj_buffer_append(&text, format, plain);
    format += plain;
    if (*format) format = convert(format, &from, &text);
  }
  cj_restore_locale(hosts_locale);
  if (text.size && !from.fault) fwrite(text.data, 1, text.size, stdout);
  cj_buffer_free(&text);
  if (from.fault)
    cj_cpu_fail(true, "argument %d after the format of printf at %.*s %s", from.count,
                CJ_LINE(cj_cpu_caller()), from.fault);
  return from.count;
}
