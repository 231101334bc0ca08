// The process that hosts us, and the machine that it runs on.
//
// The headers of this folder are all that the library asks of the operating system. Each system has
// a folder that implements them. A function that returns an int gives 0 or an errno value, unless
// its comment says otherwise.
#ifndef CJ_OS_PROCESS_H
#define CJ_OS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Returns NULL if the variable is unset or empty, or if the host asked us to ignore the
// environment.
const char *cj_environment(const char *name);

// The id is never 0. If it changes, we are now in the child of a fork.
int cj_process_id(void);

// These two read a clock that never goes back.
int64_t cj_nanoseconds(void);
static inline double cj_seconds(void) { return 1e-9 * (double)cj_nanoseconds(); }
void cj_sleep(unsigned microseconds);

// The cores that this process may use, and the memory that the machine has.
size_t cj_core_count(void);
uint64_t cj_physical_memory(void);
// The memory that programs can still get without swapping.
uint64_t cj_available_memory(void);

#ifdef __cplusplus
}
#endif

#endif
