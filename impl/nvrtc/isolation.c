// Compiles in another process if CUDAJIT_ISOLATE is set.
#include "dropin.h"

#include <stdatomic.h>
#include <string.h>

// The isolator is never released. Its processes end with the host.
cudajit_error *dropin_isolator(cudajit_isolator **isolator) {
  static _Atomic(cudajit_isolator *) shared;
  const char *wish = secure_getenv("CUDAJIT_ISOLATE");
  *isolator = NULL;
  if (!wish || !*wish || strcmp(wish, "0") == 0 || (*isolator = atomic_load(&shared))) return NULL;
  // The host cannot raise the limits, and its compiles may rightly take minutes.
  const cudajit_isolator_desc limits = {
      .struct_size = sizeof limits, .milliseconds = 600000, .memory_bytes = (uint64_t)16 << 30};
  cudajit_isolator *made;
  cudajit_error *error = cudajit_isolator_create(&limits, &made);
  if (error) return error;
  if (atomic_compare_exchange_strong(&shared, isolator, made)) *isolator = made;
  else cudajit_isolator_release(made); // another thread was quicker
  return NULL;
}
