// A host that has closed its standard streams may still write to them, or reopen them with dup2. So
// no file of ours may take one of their numbers.
#ifndef CJ_OS_DESCRIPTOR_H
#define CJ_OS_DESCRIPTOR_H

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// Takes the result of a call that opens a file, and returns it or its replacement. After a failure
// the file is closed, the result is -1, and errno is set.
static inline int cj_past_standard_streams(int file) {
  if (file < 0 || file > STDERR_FILENO) return file;
  int moved = fcntl(file, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  int failure = errno;
  close(file);
  errno = failure;
  return moved;
}

#endif
