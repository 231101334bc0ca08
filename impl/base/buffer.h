// Growable byte buffers and lists of strings. Initialise both with zeros. A failed allocation sets
// `failed` and makes later appends do nothing, so a caller needs to check only once, at the end.
#ifndef CJ_BUFFER_H
#define CJ_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
  char *data; // a NUL follows the last byte
  size_t size;
  size_t capacity;
  bool failed;
} cj_buffer;

// Returns `size` new bytes at the end for the caller to fill, or NULL.
void *cj_buffer_grow(cj_buffer *buffer, size_t size);
void cj_buffer_append(cj_buffer *buffer, const void *bytes, size_t size);
__attribute__((format(printf, 2, 3))) void cj_buffer_printf(cj_buffer *buffer, const char *format,
                                                            ...);
// The contents as a string; "" when there are none.
const char *cj_buffer_text(const cj_buffer *buffer);
void cj_buffer_free(cj_buffer *buffer);

typedef struct {
  cj_buffer pointers;
  size_t count;
} cj_strings;

__attribute__((format(printf, 2, 3))) void cj_strings_add(cj_strings *strings, const char *format,
                                                          ...);
const char *const *cj_strings_items(const cj_strings *strings);
bool cj_strings_failed(const cj_strings *strings);
void cj_strings_free(cj_strings *strings);

#endif
