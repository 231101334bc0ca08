#include "npy.h"

#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char magic[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof magic - 1, LENGTH_AT = MAGIC_SIZE + 2, HEADER_UNIT = 64 };

static const npy_type types[] = {
    {"bool", 'b', 1},      {"int8", 'i', 1},        {"int16", 'i', 2},   {"int32", 'i', 4},
    {"int64", 'i', 8},     {"uint8", 'u', 1},       {"uint16", 'u', 2},  {"uint32", 'u', 4},
    {"uint64", 'u', 8},    {"float16", 'f', 2},     {"float32", 'f', 4}, {"float64", 'f', 8},
    {"complex64", 'c', 8}, {"complex128", 'c', 16}, {NULL, 0, 0}};

// Reads numbers and commas up to the closing bracket, and returns what follows that, or NULL.
static const char *parse_shape(const char *text, char closing, npy_array *array) {
  array->size = array->type->size;
  for (array->axes = 0; *(text += strspn(text, " ")) != closing; array->axes++) {
    if (!isdigit((unsigned char)*text) || array->axes == NPY_MOST_AXES) return NULL;
    char *end;
    size_t length = array->shape[array->axes] = strtoull(text, &end, 10);
    if (length > PTRDIFF_MAX || __builtin_mul_overflow(array->size, length, &array->size))
      return NULL;
    text = end + strspn(end, " ");
    if (*text == ',') text++;
    else if (*text != closing) return NULL;
  }
  return text + 1;
}

bool npy_parse_layout(const char *text, npy_array *array) {
  size_t length = strcspn(text, "[");
  *array = (npy_array){.type = types};
  while (array->type->name &&
         (strlen(array->type->name) != length || strncmp(array->type->name, text, length) != 0))
    array->type++;
  const char *rest =
      array->type->name && text[length] ? parse_shape(text + length + 1, ']', array) : NULL;
  return rest && !*rest;
}

// The header is a Python dictionary literal. Returns the text of the key's value, or "" if the key
// is missing.
static const char *value_of(const char *header, size_t size, const char *key) {
  const char *found = memmem(header, size, key, strlen(key));
  return found ? found + strlen(key) + strspn(found + strlen(key), "'\": ") : "";
}

const char *npy_parse(const char *bytes, size_t size, npy_array *array) {
  if (size < LENGTH_AT + sizeof(uint32_t) || memcmp(bytes, magic, MAGIC_SIZE) != 0)
    return "it is not a .npy file";
  if (bytes[MAGIC_SIZE] < 1 || bytes[MAGIC_SIZE] > 3) return "its version is not 1, 2 or 3";
  size_t width = bytes[MAGIC_SIZE] == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
  size_t length = 0;
  memcpy(&length, bytes + LENGTH_AT, width);
  if (length > size - LENGTH_AT - width) return "its header is cut short";
  const char *header = bytes + LENGTH_AT + width;

  const char *type = value_of(header, length, "descr");
  *array = (npy_array){.type = types, .data = header + length};
  if (!*type || !type[1]) return "its header names no type";
  while (array->type->name &&
         (array->type->kind != type[1] || array->type->size != strtoul(type + 2, NULL, 10)))
    array->type++;
  if (!array->type->name || !strchr("<>|=", *type))
    return "it does not hold plain numbers; save array.view(numpy.uint8)";
  if (*type == '>') return "its byte order is big-endian; convert it with astype";
  const char *shape = value_of(header, length, "shape");
  if (*shape != '(' || !parse_shape(shape + 1, ')', array)) return "its header has no valid shape";
  if (*value_of(header, length, "fortran_order") == 'T' && array->axes > 1)
    return "it is in Fortran's order; save numpy.ascontiguousarray(array)";
  return array->size == (size_t)(bytes + size - array->data)
             ? NULL
             : "its size is not what its shape says";
}

void npy_write(FILE *file, const npy_array *array) {
  char header[NPY_MOST_AXES * sizeof "18446744073709551615, " + HEADER_UNIT];
  int length =
      snprintf(header, sizeof header, "{'descr': '<%c%zu', 'fortran_order': False, 'shape': (",
               array->type->kind, array->type->size);
  for (size_t i = 0; i < array->axes; i++)
    length += snprintf(header + length, sizeof header - (size_t)length, "%zu, ", array->shape[i]);
  enum { BEFORE = LENGTH_AT + sizeof(uint16_t), AFTER = sizeof ")}" };
  int padded = (BEFORE + length + AFTER + HEADER_UNIT - 1) / HEADER_UNIT * HEADER_UNIT - BEFORE;
  fprintf(file, "%s%c%c%c%c%s%-*s\n", magic, 1, 0, padded & 0xff, padded >> 8, header,
          padded - length - 1, ")}");
  fwrite(array->data, 1, array->size, file);
}
