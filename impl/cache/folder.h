// The cache's folder. It holds a file KEY for each entry, KEY.new while the entry is being written,
// KEY.lock while it is being made, and `usage`. It relies only on renaming, exclusive creation and
// file locks, which NFS has too. The functions that return an int give 0 or an errno value.
#ifndef CJ_CACHE_FOLDER_H
#define CJ_CACHE_FOLDER_H

#include "base/os/folder.h"
#include "cudajit.h"

enum { CJ_KEY_LENGTH = 64, CJ_NAME_SIZE = CJ_KEY_LENGTH + sizeof ".lock" };

typedef struct {
  char *path; // NULL when there is none
  uint64_t max_bytes;
  bool shared; // other users may write to it
} cj_cache_folder;

// These two return EPERM if other users can write there and the cache is not shared. On failure the
// handle is CJ_NO_FILE. We open the folder for each use, which makes NFS refresh its view of it.
int cj_cache_open_folder(const cj_cache_folder *folder, bool create, cj_handle *directory);
int cj_cache_open_file(const cj_cache_folder *folder, cj_handle directory, const char *name,
                       cj_access access, cj_handle *file);

// Sleeps for about a sixteenth of the time that has passed since `since`, up to 50 ms. Returns
// false instead if `seconds` have passed or the wait is cancelled.
bool cj_cache_wait(double since, double seconds, const cudajit_cancel *cancel);
// Waits for the file's lock, and returns whether it got it.
bool cj_cache_lock_file(cj_handle file, double seconds, const cudajit_cancel *cancel);

#endif
