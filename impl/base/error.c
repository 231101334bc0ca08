#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cudajit_error out_of_memory = {.code = CUDAJIT_ERROR_OUT_OF_MEMORY,
                                      .message = "the host is out of memory"};

cudajit_error *cj_out_of_memory(void) { return &out_of_memory; }

__attribute__((format(printf, 3, 0))) static cudajit_error *make(cudajit_code code, int driver_code,
                                                                 const char *format, va_list args) {
  va_list measured;
  va_copy(measured, args);
  int length = vsnprintf(NULL, 0, format, measured);
  va_end(measured);
  cudajit_error *error = length < 0 ? NULL : malloc(sizeof *error + (size_t)length + 1);
  if (!error) return &out_of_memory;
  char *message = (char *)(error + 1);
  vsnprintf(message, (size_t)length + 1, format, args);
  *error = (cudajit_error){.code = code, .driver_code = driver_code, .message = message};
  return error;
}

cudajit_error *cj_error(cudajit_code code, const char *format, ...) {
  va_list args;
  va_start(args, format);
  cudajit_error *error = make(code, 0, format, args);
  va_end(args);
  return error;
}

cudajit_error *cj_driver_error(cudajit_code code, int driver_code, const char *format, ...) {
  va_list args;
  va_start(args, format);
  cudajit_error *error = make(code, driver_code, format, args);
  va_end(args);
  return error;
}

cudajit_error *cj_read_descriptor(const char *type, const void *from, size_t first_size, void *to,
                                  size_t size) {
  enum { LARGEST_PLAUSIBLE = 4096 };
  size_t given = *(const size_t *)from;
  if (!given) given = first_size;
  if (given < first_size || given > LARGEST_PLAUSIBLE)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "struct_size is %zu; set it to sizeof(%s)",
                    given, type);
  for (size_t i = size; i < given; i++)
    if (((const char *)from)[i])
      return cj_error(CUDAJIT_ERROR_UNSUPPORTED,
                      "the %s sets a field that cudajit " CUDAJIT_VERSION
                      " does not have; link a later release",
                      type);
  memset(to, 0, size);
  memcpy(to, from, given < size ? given : size);
  return NULL;
}

cudajit_code cudajit_error_code(const cudajit_error *error) {
  return error ? error->code : CUDAJIT_OK;
}

const char *cudajit_error_message(const cudajit_error *error) {
  return error ? error->message : "";
}

int cudajit_error_driver_code(const cudajit_error *error) { return error ? error->driver_code : 0; }

const char *cudajit_error_log(const cudajit_error *error) {
  return error && error->log ? error->log : "";
}

size_t cudajit_error_diagnostic_count(const cudajit_error *error) {
  return error ? error->diagnostic_count : 0;
}

const cudajit_diagnostic *cudajit_error_diagnostic(const cudajit_error *error, size_t index) {
  return index < cudajit_error_diagnostic_count(error) ? &error->diagnostics[index] : NULL;
}

void cudajit_error_free(cudajit_error *error) {
  if (!error || error == &out_of_memory) return;
  if (error->release) error->release(error->owner);
  free(error);
}
