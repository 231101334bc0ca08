// Making the errors that the API returns.
#ifndef CJ_ERROR_H
#define CJ_ERROR_H

#include "cudajit.h"

struct cudajit_error {
  cudajit_code code;
  int driver_code;
  const char *message;
  // The log and diagnostics of a failed compile. They point into `owner`, which `release` frees
  // when the error is freed.
  const char *log;
  const cudajit_diagnostic *diagnostics;
  size_t diagnostic_count;
  void *owner;
  void (*release)(void *owner);
};

// Both return the shared out-of-memory error when they cannot allocate.
__attribute__((format(printf, 2, 3), returns_nonnull)) cudajit_error *
cj_error(cudajit_code code, const char *format, ...);
__attribute__((format(printf, 3, 4), returns_nonnull)) cudajit_error *
cj_driver_error(cudajit_code code, int driver_code, const char *format, ...);

__attribute__((returns_nonnull)) cudajit_error *cj_out_of_memory(void);

// Copies a caller's descriptor, which may come from another release, into this release's struct.
// `first_size` is the struct's size in the first release; a struct_size of zero means that size.
cudajit_error *cj_read_descriptor(const char *type, const void *from, size_t first_size, void *to,
                                  size_t size);

#define CJ_TRY(call)                                                                               \
  do {                                                                                             \
    cudajit_error *failure_ = (call);                                                              \
    if (failure_) return failure_;                                                                 \
  } while (0)

#define CJ_REQUIRE(pointer)                                                                        \
  do {                                                                                             \
    if (!(pointer))                                                                                \
      return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT, "%s: %s is NULL", __func__, #pointer);       \
  } while (0)

// Checks an output parameter and zeroes it, so that it holds zero after any failure.
#define CJ_RESULT(pointer)                                                                         \
  do {                                                                                             \
    CJ_REQUIRE(pointer);                                                                           \
    *(pointer) = 0;                                                                                \
  } while (0)

#define CJ_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
