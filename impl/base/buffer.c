#include "base/buffer.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *cj_buffer_grow(cj_buffer *buffer, size_t size) {
  if (size > SIZE_MAX / 4 - buffer->size) buffer->failed = true;
  if (buffer->failed) return NULL;
  size_t needed = buffer->size + size + 1;
  if (needed > buffer->capacity) {
    size_t capacity = needed > 2 * buffer->capacity ? needed : 2 * buffer->capacity;
    char *data = realloc(buffer->data, capacity);
    if (!data) {
      buffer->failed = true;
      return NULL;
    }
    buffer->data = data;
    buffer->capacity = capacity;
  }
  buffer->size += size;
  buffer->data[buffer->size] = '\0';
  return buffer->data + buffer->size - size;
}

void cj_buffer_append(cj_buffer *buffer, const void *bytes, size_t size) {
  void *room = cj_buffer_grow(buffer, size);
  if (room && size) memcpy(room, bytes, size);
}

__attribute__((format(printf, 2, 0))) static void
append_formatted(cj_buffer *buffer, const char *format, va_list args) {
  va_list measured;
  va_copy(measured, args);
  int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  char *room = cj_buffer_grow(buffer, length < 0 ? SIZE_MAX : (size_t)length);
  if (room) vsnprintf(room, (size_t)length + 1, format, args);
}

void cj_buffer_printf(cj_buffer *buffer, const char *format, ...) {
  va_list args;
  va_start(args, format);
  append_formatted(buffer, format, args);
  va_end(args);
}

const char *cj_buffer_text(const cj_buffer *buffer) { return buffer->data ? buffer->data : ""; }

void cj_buffer_free(cj_buffer *buffer) {
  free(buffer->data);
  *buffer = (cj_buffer){0};
}

void cj_strings_add(cj_strings *strings, const char *format, ...) {
  cj_buffer text = {0};
  va_list args;
  va_start(args, format);
  append_formatted(&text, format, args);
  va_end(args);
  if (text.failed) strings->pointers.failed = true;
  char **slot = (char **)cj_buffer_grow(&strings->pointers, sizeof *slot);
  if (!slot) {
    cj_buffer_free(&text);
    return;
  }
  *slot = text.data;
  strings->count++;
}

const char *const *cj_strings_items(const cj_strings *strings) {
  return (const char *const *)strings->pointers.data;
}

bool cj_strings_failed(const cj_strings *strings) { return strings->pointers.failed; }

void cj_strings_free(cj_strings *strings) {
  for (size_t i = 0; i < strings->count; i++) free(((char **)strings->pointers.data)[i]);
  cj_buffer_free(&strings->pointers);
  strings->count = 0;
}
