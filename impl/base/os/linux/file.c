// The Linux implementation of base/os/file.h.
#include "base/os/file.h"

#include "base/os/linux/descriptor.h"
#include "base/os/linux/status.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>

int cj_file_open(const char *path, cj_handle *file) {
  *file = cj_past_standard_streams(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  return *file < 0 ? errno : 0;
}

int cj_file_describe(cj_handle file, cj_file_status *status) {
  struct stat found;
  if (fstat(file, &found)) return errno;
  *status = cj_status_from(&found);
  return 0;
}

bool cj_file_is_only_ours(cj_handle file) {
  struct stat found;
  return !fstat(file, &found) && found.st_uid == geteuid() &&
         !(found.st_mode & (S_IWGRP | S_IWOTH));
}

int cj_file_read(cj_handle file, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t count = read(file, (char *)bytes + done, size - done);
    if (!count) return EIO;
    if (count > 0) done += (size_t)count;
    else if (errno != EINTR) return errno;
  }
  return 0;
}

int cj_file_write(cj_handle file, const void *bytes, size_t size) {
  struct rlimit limit;
  if (!getrlimit(RLIMIT_FSIZE, &limit) && size > limit.rlim_cur) return EFBIG;
  for (size_t done = 0; done < size;) {
    ssize_t count = write(file, (const char *)bytes + done, size - done);
    if (count > 0) done += (size_t)count;
    else if (count < 0 && errno != EINTR) return errno;
  }
  return 0;
}

int cj_file_rewind(cj_handle file) { return lseek(file, 0, SEEK_SET) < 0 ? errno : 0; }

void cj_file_touch(cj_handle file) { futimens(file, NULL); }

// We use fcntl locks because they also work on NFS.
int cj_file_try_lock(cj_handle file) {
  struct flock whole = {.l_type = F_WRLCK};
  return !fcntl(file, F_SETLK, &whole) ? 0 : errno == EACCES ? EAGAIN : errno;
}

int cj_file_close(cj_handle file) { return file >= 0 && close(file) ? errno : 0; }
