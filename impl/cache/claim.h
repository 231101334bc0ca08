// The right to make one entry, among all threads and processes. Without it, work is only done
// twice.
#ifndef CJ_CACHE_CLAIM_H
#define CJ_CACHE_CLAIM_H

#include "base/os/thread.h"
#include "cache/folder.h"

typedef struct {
  cj_lock *in_process;
  cj_handle directory, file;
  char name[CJ_NAME_SIZE];
} cj_claim;

// Returns with the claim. It returns without it once another holder has finished, or has taken very
// long.
cj_claim cj_claim_take(const cj_cache_folder *folder, const char *key,
                       const cudajit_cancel *cancel);
void cj_claim_give(const cj_claim *claim);

#endif
