// The cache's folder. It holds KEY for each entry, KEY.new while that is written, KEY.lock while it
// is made, and `usage`. It relies only on rename, exclusive creation and fcntl's locks, as NFS has
// them. The functions that return an int give 0 or an errno value.
#ifndef CJ_FOLDER_H
#define CJ_FOLDER_H

#include "base/buffer.h"
#include "base/process.h"
#include "cudajit.h"

enum { CJ_KEY_LENGTH = 64, CJ_NAME_SIZE = CJ_KEY_LENGTH + sizeof ".lock" };

typedef struct {
  char *path; // NULL when there is none
  uint64_t max_bytes;
  bool shared; // other users may write to it
} cj_folder;

// Opens it afresh, which makes NFS look again. -1 with errno, which is EPERM if others can write to
// it.
int cj_folder_open(const cj_folder *folder, bool create);
// Creates the file if `flags` say so, and refuses all but a regular one that we can trust.
int cj_folder_open_file(const cj_folder *folder, int directory, const char *name, int flags);

// Also marks the entry as used.
int cj_folder_read(const cj_folder *folder, const char *key, cj_buffer *bytes);
int cj_folder_write(const cj_folder *folder, const char *key, const cj_buffer *bytes,
                    uint64_t *evicted);

// ---- usage.c

typedef struct {
  uint64_t entries, bytes, evicted;
} cj_usage;

// Removes the least recently used files until the rest fit.
int cj_folder_trim(int directory, uint64_t max_bytes, cj_usage *left);
// Counts that many bytes more, and trims the folder if they would not fit. Returns how many went.
uint64_t cj_folder_make_room(const cj_folder *folder, int directory, size_t size);

// ---- claim.c

// The right to make one entry, among all threads and processes. It is advice: without it work is
// done twice, and nothing else.
typedef struct {
  cj_lock *in_process;
  int directory, file;
  char name[CJ_NAME_SIZE];
} cj_claim;

// Returns with the claim, or without it once another has had its turn, or has taken very long.
cj_claim cj_claim_take(const cj_folder *folder, const char *key, const cudajit_cancel *cancel);
void cj_claim_give(const cj_claim *claim);
// Waits for fcntl's lock on the file, which its holder loses as it dies.
bool cj_lock_file(int file, double seconds, const cudajit_cancel *cancel);

#endif
