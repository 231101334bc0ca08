#include "cache/folder.h"

#include "base/cancel.h"
#include "base/os/process.h"

#include <errno.h>

// Closes the file and fails, unless it is of the expected kind and either only we can write to it
// or the cache is shared.
static int keep_if_trusted(const cj_cache_folder *folder, bool is_folder, cj_handle *file) {
  cj_file_status status;
  int failure = cj_file_describe(*file, &status);
  if (!failure && status.kind != (is_folder ? CJ_FOLDER : CJ_REGULAR_FILE)) failure = EINVAL;
  if (!failure && !folder->shared && !cj_file_is_only_ours(*file)) failure = EPERM;
  if (!failure) return 0;
  cj_file_close(*file);
  *file = CJ_NO_FILE;
  return failure;
}

int cj_cache_open_folder(const cj_cache_folder *folder, bool create, cj_handle *directory) {
  *directory = CJ_NO_FILE;
  int failure = folder->path ? cj_folder_open(folder->path, create, directory) : ENOTDIR;
  return failure ? failure : keep_if_trusted(folder, true, directory);
}

int cj_cache_open_file(const cj_cache_folder *folder, cj_handle directory, const char *name,
                       cj_access access, cj_handle *file) {
  int failure = cj_folder_open_file(directory, name, access, folder->shared, file);
  return failure ? failure : keep_if_trusted(folder, false, file);
}

bool cj_cache_wait(double since, double seconds, const cudajit_cancel *cancel) {
  double waited = cj_seconds() - since;
  if (waited > seconds || cj_is_cancelled(cancel)) return false;
  cj_sleep(waited < 0.8 ? 200 + (unsigned)(waited * 1e6 / 16) : 50000);
  return true;
}

bool cj_cache_lock_file(cj_handle file, double seconds, const cudajit_cancel *cancel) {
  int failure;
  for (double since = cj_seconds(); (failure = cj_file_try_lock(file));)
    if (failure != EAGAIN || !cj_cache_wait(since, seconds, cancel)) return false;
  return true;
}
