#include "cache/claim.h"

#include "base/hash.h"
#include "base/os/process.h"

#include <stdio.h>

// We give up after this time, because the holder may be suspended rather than dead.
enum { PATIENCE_SECONDS = 120 };

// A holder that finishes removes the lock file. One that is killed leaves it for the next holder.
static bool is_still_there(const cj_claim *claim) {
  cj_file_status held;
  cj_file_status named;
  return !cj_file_describe(claim->file, &held) &&
         !cj_folder_describe(claim->directory, claim->name, &named) && held.number == named.number;
}

// A tuning compiles while it holds its claim. That compile must not wait, perhaps for the tuning.
static _Thread_local unsigned claims_held;

cj_claim cj_claim_take(const cj_cache_folder *folder, const char *key,
                       const cudajit_cancel *cancel) {
  if (claims_held++) return (cj_claim){NULL, CJ_NO_FILE, CJ_NO_FILE, ""};
  // The file lock belongs to the process, so it does not exclude other threads. The kinds of file
  // lock that do would be inherited by a fork.
  static cj_lock threads[4096];
  cj_claim claim = {&threads[cj_hash(key, CJ_KEY_LENGTH) % (sizeof threads / sizeof *threads)],
                    CJ_NO_FILE, CJ_NO_FILE, ""};
  if (!cj_lock_try(claim.in_process)) {
    for (double since = cj_seconds(); cj_cache_wait(since, PATIENCE_SECONDS, cancel);)
      if (cj_lock_try(claim.in_process)) {
        cj_lock_give(claim.in_process);
        break;
      }
    claim.in_process = NULL;
    return claim;
  }
  snprintf(claim.name, sizeof claim.name, "%s.lock", key);
  if (cj_cache_open_folder(folder, true, &claim.directory) ||
      cj_cache_open_file(folder, claim.directory, claim.name, CJ_WRITE, &claim.file))
    return claim;
  if (!cj_cache_lock_file(claim.file, PATIENCE_SECONDS, cancel) || !is_still_there(&claim)) {
    cj_file_close(claim.file);
    claim.file = CJ_NO_FILE;
  }
  return claim;
}

void cj_claim_give(const cj_claim *claim) {
  claims_held--;
  if (claim->file != CJ_NO_FILE) cj_folder_remove(claim->directory, claim->name);
  cj_file_close(claim->file);
  cj_file_close(claim->directory);
  if (claim->in_process) cj_lock_give(claim->in_process);
}
