// What we need of the process that hosts us.
#ifndef CJ_PROCESS_H
#define CJ_PROCESS_H

#include "cudajit.h"

#include <stdatomic.h>
#include <stdbool.h>

// NULL if it is unset or empty, or the environment is not to be read.
const char *cj_environment(const char *name);

// Of a clock that never goes back.
double cj_seconds(void);

struct cudajit_cancel {
  atomic_bool requested;
};

static inline bool cj_is_cancelled(const cudajit_cancel *cancel) {
  return cancel && atomic_load_explicit(&cancel->requested, memory_order_relaxed);
}

// In a fully static program dlopen brings in a second C library that was never initialised.
bool cj_is_static_program(void);

// A file without a name on disk, closed on exec. -1 with errno on failure.
int cj_memory_file(const char *label);
// False with errno on failure. Past the process's limit on file sizes it raises no signal.
bool cj_write_all(int file, const void *bytes, size_t size);

// False with errno, which is EIO if the file ends first.
bool cj_read_all(int file, void *bytes, size_t size);

// A lock that starts zeroed. The child of a fork finds it free even if one of its
// parent's threads held it, so what it guards must make sense at every step.
typedef struct {
  _Atomic int holder; // a process
} cj_lock;
bool cj_lock_try(cj_lock *lock);
void cj_lock_take(cj_lock *lock);
void cj_lock_give(cj_lock *lock);

#endif
