#include "cache/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void make_folders(const char *path) {
  char part[PATH_MAX];
  snprintf(part, sizeof part, "%s/", path);
  for (char *slash = part; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    mkdir(part, S_IRWXU);
  }
}

// Passes the descriptor on if it is of that type and only we can write to it.
static int trusted(const cj_folder *folder, int file, mode_t type) {
  struct stat status;
  if (file < 0) return -1;
  int failure = fstat(file, &status) ? errno : (status.st_mode & S_IFMT) != type ? EINVAL : 0;
  if (!failure && !folder->shared &&
      (status.st_uid != geteuid() || status.st_mode & (S_IWGRP | S_IWOTH)))
    failure = EPERM;
  if (!failure) return file;
  close(file);
  return errno = failure, -1;
}

int cj_folder_open(const cj_folder *folder, bool create) {
  enum { FLAGS = O_RDONLY | O_DIRECTORY | O_CLOEXEC };
  if (!folder->path) return errno = ENOTDIR, -1;
  int directory = open(folder->path, FLAGS);
  if (directory < 0 && errno == ENOENT && create) {
    make_folders(folder->path);
    directory = open(folder->path, FLAGS);
  }
  return trusted(folder, directory, S_IFDIR);
}

int cj_folder_open_file(const cj_folder *folder, int directory, const char *name, int flags) {
  flags |= O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY;
  return trusted(folder,
                 openat(directory, name, flags, folder->shared ? DEFFILEMODE : S_IRUSR | S_IWUSR),
                 S_IFREG);
}

static int read_whole(int file, uint64_t most, cj_buffer *bytes) {
  struct stat status;
  if (fstat(file, &status)) return errno;
  if ((uint64_t)status.st_size > most) return EFBIG;
  char *room = cj_buffer_grow(bytes, (size_t)status.st_size);
  if (!room) return ENOMEM;
  if (!cj_read_all(file, room, bytes->size)) return errno;
  futimens(file, NULL);
  return 0;
}

int cj_folder_read(const cj_folder *folder, const char *key, cj_buffer *bytes) {
  int directory = cj_folder_open(folder, false);
  if (directory < 0) return errno;
  int file = cj_folder_open_file(folder, directory, key, O_RDONLY);
  int failure = file < 0 ? errno : read_whole(file, folder->max_bytes, bytes);
  if (file >= 0) close(file);
  close(directory);
  return failure;
}

// There is no fsync: what a power cut leaves of an entry fails its checksum. So does the half of
// one that two writers put in place, where there are no locks.
static int replace(const cj_folder *folder, int directory, const char *key,
                   const cj_buffer *bytes) {
  char name[CJ_NAME_SIZE];
  snprintf(name, sizeof name, "%s.new", key);
  unlinkat(directory, name, 0);
  int file = cj_folder_open_file(folder, directory, name, O_WRONLY | O_CREAT | O_EXCL);
  if (file < 0) return errno;
  int failure = cj_write_all(file, bytes->data, bytes->size) ? 0 : errno;
  if (close(file) && !failure) failure = errno;
  if (!failure && renameat(directory, name, directory, key)) failure = errno;
  if (failure) unlinkat(directory, name, 0);
  return failure;
}

int cj_folder_write(const cj_folder *folder, const char *key, const cj_buffer *bytes,
                    uint64_t *evicted) {
  if (bytes->size > folder->max_bytes) return EFBIG;
  int directory = cj_folder_open(folder, true);
  if (directory < 0) return errno;
  *evicted = cj_folder_make_room(folder, directory, bytes->size);
  int failure = replace(folder, directory, key, bytes);
  close(directory);
  return failure;
}
