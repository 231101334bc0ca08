// Reading and writing open files.
#ifndef CJ_OS_FILE_H
#define CJ_OS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// An open file or folder, or CJ_NO_FILE.
typedef int cj_handle;
enum { CJ_NO_FILE = -1 };

typedef struct {
  enum { CJ_REGULAR_FILE, CJ_FOLDER, CJ_OTHER_FILE } kind;
  uint64_t size;
  uint64_t device, number; // together they tell whether two paths name one file
  double modified;         // in seconds
} cj_file_status;

// Opens a file for reading. It never waits, even for a pipe that has no writer.
int cj_file_open(const char *path, cj_handle *file);
int cj_file_describe(cj_handle file, cj_file_status *status);
// Whether we own it, and no other user may write to it.
bool cj_file_is_only_ours(cj_handle file);
// Returns EIO if the file ends first.
int cj_file_read(cj_handle file, void *bytes, size_t size);
// Returns EFBIG, and raises no signal, if `size` exceeds the process's limit on file sizes.
int cj_file_write(cj_handle file, const void *bytes, size_t size);
int cj_file_rewind(cj_handle file);
// Sets the file's modification time to now.
void cj_file_touch(cj_handle file);
// Locks the file against other processes until it is closed or this process dies. Returns EAGAIN if
// another process holds the lock.
int cj_file_try_lock(cj_handle file);
// Closing CJ_NO_FILE does nothing.
int cj_file_close(cj_handle file);

#endif
