// What the files that implement --check share. docs/checking.md says what each check finds.
#ifndef CJ_CPU_CHECK_H
#define CJ_CPU_CHECK_H

#include "run/cpu/worker.h"

typedef struct {
  const char *address;
  size_t bytes;
  unsigned flags;
  const char *site;
  uint64_t value;
} cj_access;

// The arguments with which "(%u, %u, %u)" prints the threadIdx of a thread of the block.
#define CJ_THREAD(worker, thread)                                                                  \
  (worker)->block.indices[0][thread], (worker)->block.indices[1][thread],                          \
      (worker)->block.indices[2][thread]

// ---- regions.c

// Returns the piece of the device's memory that holds the address, or NULL. The result is valid
// until the next call.
const cj_region *cj_cpu_region(const char *address);
// Whether the pointer may be meant for an array that is counted from 1, which follows this
// variable.
bool cj_may_precede_array(const cj_region *region, const char *pointer);
// These two always return true for a kernel that is not checked. The first tests whether the string
// can be read up to its end or for `most` bytes. The second tests a part of an object.
bool cj_cpu_is_string(const char *string, size_t most);
bool cj_cpu_is_part(const char *object, size_t offset, size_t size);

// ---- accesses.c

void cj_checks_begin_block(cj_worker *worker, uint64_t number);
void cj_checks_free(cj_worker *worker);

// ---- races.c

void cj_races_begin_block(cj_worker *worker, uint64_t number);
void cj_races_check(cj_worker *worker, const cj_access *access, const cj_region *region);
// Forgets the accesses to memory that has been allocated anew.
void cj_races_forget(cj_range range);
void cj_races_free(cj_worker *worker);

// ---- history.c

// Returns NULL if there is no memory.
struct cj_history *cj_history_create(const cj_launch *launch);
void cj_history_free(struct cj_history *history);

// ---- meetings.c

void cj_meetings_end_block(cj_worker *worker);
void cj_meetings_free(cj_worker *worker);

#endif
