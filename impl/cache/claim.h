// A claim is the right to make one entry, among all threads and processes. It only prevents
// duplicate work, so a caller may go on without it.
#ifndef CJ_CACHE_CLAIM_H
#define CJ_CACHE_CLAIM_H

#include "base/os/thread.h"
#include "cache/folder.h"

typedef struct {
  cj_lock *in_process;
  cj_handle directory, file;
  char name[CJ_NAME_SIZE];
} cj_claim;

// Returns at once with the claim if it is free. Otherwise it waits until the holder has finished or
// has taken very long, and returns without it. The claim of a process that was killed passes to us.
cj_claim cj_claim_take(const cj_cache_folder *folder, const char *key,
                       const cudajit_cancel *cancel);
void cj_claim_give(const cj_claim *claim);

#endif
