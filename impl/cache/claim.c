#include "base/hash.h"
#include "cache/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// For a holder that is stopped rather than dead.
enum { PATIENCE_SECONDS = 120 };

// Sleeps for a sixteenth of the time that has passed, and says whether to try again.
static bool wait_on(double since, double seconds, const cudajit_cancel *cancel) {
  double waited = cj_seconds() - since;
  if (waited > seconds || cj_is_cancelled(cancel)) return false;
  usleep(waited < 0.8 ? 200 + (unsigned)(waited * 1e6 / 16) : 50000);
  return true;
}

bool cj_lock_file(int file, double seconds, const cudajit_cancel *cancel) {
  struct flock whole = {.l_type = F_WRLCK};
  for (double since = cj_seconds(); fcntl(file, F_SETLK, &whole);)
    if ((errno != EAGAIN && errno != EACCES) || !wait_on(since, seconds, cancel)) return false;
  return true;
}

// A holder that finishes removes the file, and one that is killed leaves it to the next.
static bool is_still_there(const cj_claim *claim) {
  struct stat held;
  struct stat named;
  return !fstat(claim->file, &held) && !fstatat(claim->directory, claim->name, &named, 0) &&
         held.st_ino == named.st_ino;
}

cj_claim cj_claim_take(const cj_folder *folder, const char *key, const cudajit_cancel *cancel) {
  // fcntl's locks do not tell threads apart. Those that do are inherited by a fork, and outlive us.
  static cj_lock threads[4096];
  cj_claim claim = {&threads[cj_hash(key, CJ_KEY_LENGTH) % (sizeof threads / sizeof *threads)], -1,
                    -1, ""};
  if (!cj_lock_try(claim.in_process)) {
    for (double since = cj_seconds(); wait_on(since, PATIENCE_SECONDS, cancel);)
      if (cj_lock_try(claim.in_process)) {
        cj_lock_give(claim.in_process);
        break;
      }
    claim.in_process = NULL;
    return claim;
  }
  snprintf(claim.name, sizeof claim.name, "%s.lock", key);
  claim.directory = cj_folder_open(folder, true);
  if (claim.directory >= 0)
    claim.file = cj_folder_open_file(folder, claim.directory, claim.name, O_WRONLY | O_CREAT);
  if (claim.file >= 0 &&
      !(cj_lock_file(claim.file, PATIENCE_SECONDS, cancel) && is_still_there(&claim))) {
    close(claim.file);
    claim.file = -1;
  }
  return claim;
}

void cj_claim_give(const cj_claim *claim) {
  if (claim->file >= 0) {
    unlinkat(claim->directory, claim->name, 0);
    close(claim->file);
  }
  if (claim->directory >= 0) close(claim->directory);
  if (claim->in_process) cj_lock_give(claim->in_process);
}
