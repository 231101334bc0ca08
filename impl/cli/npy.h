// Reads and writes NumPy's .npy files that hold plain numbers.
#ifndef NPY_H
#define NPY_H

#include <stdbool.h>
#include <stdio.h>

enum { NPY_MOST_AXES = 32 };

typedef struct {
  const char *name; // "float32"
  char kind;        // as in NumPy: b, i, u, f or c
  size_t size;
} npy_type;

typedef struct {
  const npy_type *type;
  size_t axes, shape[NPY_MOST_AXES];
  size_t size; // in bytes
  const char *data;
} npy_array;

// The file's bytes must be followed by a NUL, and the array points into them. Returns a message
// that says what is wrong, or NULL.
const char *npy_parse(const char *bytes, size_t size, npy_array *array);
// Reads "float32[480,640]", and leaves `data` NULL.
bool npy_parse_layout(const char *text, npy_array *array);
void npy_write(FILE *file, const npy_array *array);

#endif
