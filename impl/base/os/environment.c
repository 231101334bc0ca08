// The cj_environment of base/os/process.h, which is the same on every system.
#include "base/os/process.h"
#include "cudajit.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_bool ignores_environment;

void cudajit_ignore_environment(void) { atomic_store(&ignores_environment, true); }

const char *cj_environment(const char *name) {
  const char *value = atomic_load(&ignores_environment) ? NULL : secure_getenv(name);
  return value && *value ? value : NULL;
}
