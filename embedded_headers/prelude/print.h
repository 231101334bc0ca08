// The compiler sends a call of printf here if it has a struct among its arguments.
#pragma once

__device__ int __cudajit_vprintf(const char *format, void *arguments) __asm__("vprintf");

inline __device__ int __cudajit_printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  // The host's side of a program parses this too, and its va_list may be a struct.
  int count = __cudajit_vprintf(format, *(void **)&arguments);
  va_end(arguments);
  return count;
}
