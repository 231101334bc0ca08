// The streams of posix.h that write to memory. The C library cannot be given a new kind of stream,
// so ours are told from its own by an odd address.
#include "base/buffer.h"

#include <stdint.h>

#undef fwrite
#undef fflush
#undef ferror
#undef fclose

// NOLINTBEGIN(clang-analyzer-unix.Stream): it cannot follow the odd addresses
typedef struct {
  cj_buffer text;
  char **bytes;
  size_t *size;
} memory_stream;

static memory_stream *own(FILE *stream) {
  return (uintptr_t)stream % 2 ? (memory_stream *)((char *)stream - 1) : NULL;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
FILE *open_memstream(char **bytes, size_t *size) {
  memory_stream *made = malloc(sizeof *made);
  if (!made) return NULL;
  *made = (memory_stream){{0}, bytes, size};
  cj_buffer_grow(&made->text, 0);
  return (FILE *)((char *)made + 1);
}

size_t cj_fwrite(const void *bytes, size_t size, size_t count, FILE *stream) {
  if (!own(stream)) return fwrite(bytes, size, count, stream);
  cj_buffer_append(&own(stream)->text, bytes, size * count);
  return cj_ferror(stream) ? 0 : count;
}

int cj_vfprintf(FILE *stream, const char *format, va_list args) {
  char *text;
  int length = vasprintf(&text, format, args);
  if (length < 0 && own(stream)) own(stream)->text.failed = true;
  if (length < 0) return -1;
  bool whole = cj_fwrite(text, 1, (size_t)length, stream) == (size_t)length;
  free(text);
  return whole ? length : -1;
}

int cj_fprintf(FILE *stream, const char *format, ...) {
  va_list args;
  va_start(args, format);
  int length = cj_vfprintf(stream, format, args);
  va_end(args);
  return length;
}

int cj_fputs(const char *text, FILE *stream) {
  return cj_fwrite(text, 1, strlen(text), stream) == strlen(text) ? 0 : EOF;
}

int cj_fputc(int character, FILE *stream) {
  unsigned char byte = (unsigned char)character;
  return cj_fwrite(&byte, 1, 1, stream) ? byte : EOF;
}

int cj_ferror(FILE *stream) { return own(stream) ? own(stream)->text.failed : ferror(stream); }

int cj_fflush(FILE *stream) {
  memory_stream *memory = own(stream);
  if (!memory) return fflush(stream);
  *memory->bytes = memory->text.data;
  *memory->size = memory->text.size;
  return memory->text.failed ? EOF : 0;
}

int cj_fclose(FILE *stream) {
  if (!own(stream)) return fclose(stream);
  int result = cj_fflush(stream);
  free(own(stream));
  return result;
}
// NOLINTEND(clang-analyzer-unix.Stream)
