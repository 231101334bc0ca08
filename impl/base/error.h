// Making the errors that the API returns.
#ifndef CJ_ERROR_H
#define CJ_ERROR_H

#include "cudajit.h"

struct cudajit_error {
  cudajit_code code;
  int driver_code;
  const char *message;
  // A failed compile's findings. They lie in `owner`, which `release` frees with the error.
  const char *log;
  const cudajit_diagnostic *diagnostics;
  size_t diagnostic_count;
  void *owner;
  void (*release)(void *owner);
};

// Both give the shared out-of-memory error when they cannot allocate.
__attribute__((format(printf, 2, 3), returns_nonnull)) cudajit_error *
cj_error(cudajit_code code, const char *format, ...);
__attribute__((format(printf, 3, 4), returns_nonnull)) cudajit_error *
cj_driver_error(cudajit_code code, int driver_code, const char *format, ...);

__attribute__((returns_nonnull)) cudajit_error *cj_out_of_memory(void);

// Copies a caller's descriptor into one of this release's size. `first_size` is its size in the
// first release, which a struct_size of zero stands for.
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

// For a result, which reads as zero after any failure.
#define CJ_RESULT(pointer)                                                                         \
  do {                                                                                             \
    CJ_REQUIRE(pointer);                                                                           \
    *(pointer) = 0;                                                                                \
  } while (0)

#define CJ_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
