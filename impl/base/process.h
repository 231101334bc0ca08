// What we need of the process that hosts us.
#ifndef CJ_PROCESS_H
#define CJ_PROCESS_H

#include <stdbool.h>
#include <stddef.h>

// In a fully static program dlopen brings in a second C library that was never initialised.
bool cj_is_static_program(void);

// A file without a name on disk, closed on exec. -1 with errno on failure.
int cj_memory_file(const char *label);
// False with errno on failure. Past the process's limit on file sizes it raises no signal.
bool cj_write_all(int file, const void *bytes, size_t size);

// A lock for short work, which starts zeroed. The child of a fork finds it free even if one of its
// parent's threads held it, so what it guards must make sense at every step.
typedef struct {
  _Atomic int holder; // a process
} cj_lock;
void cj_lock_take(cj_lock *lock);
void cj_lock_give(cj_lock *lock);

#endif
