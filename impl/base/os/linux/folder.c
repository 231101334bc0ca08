// The Linux implementation of the folder functions of base/os/folder.h.
#include "base/os/folder.h"

#include "base/os/linux/descriptor.h"
#include "base/os/linux/status.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>

static void make_folders(const char *path) {
  char part[CJ_PATH_SIZE];
  snprintf(part, sizeof part, "%s/", path);
  for (char *slash = part; (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    mkdir(part, S_IRWXU);
  }
}

int cj_folder_open(const char *path, bool create, cj_handle *folder) {
  enum { FLAGS = O_RDONLY | O_DIRECTORY | O_CLOEXEC };
  *folder = open(path, FLAGS);
  if (*folder < 0 && errno == ENOENT && create) {
    make_folders(path);
    *folder = open(path, FLAGS);
  }
  *folder = cj_past_standard_streams(*folder);
  return *folder < 0 ? errno : 0;
}

int cj_folder_open_file(cj_handle folder, const char *name, cj_access access, bool shared,
                        cj_handle *file) {
  static const int flags[] = {[CJ_READ] = O_RDONLY,
                              [CJ_WRITE] = O_WRONLY | O_CREAT,
                              [CJ_UPDATE] = O_RDWR | O_CREAT,
                              [CJ_CREATE_NEW] = O_WRONLY | O_CREAT | O_EXCL};
  *file = openat(folder, name, flags[access] | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY,
                 shared ? DEFFILEMODE : S_IRUSR | S_IWUSR);
  *file = cj_past_standard_streams(*file);
  return *file < 0 ? errno : 0;
}

int cj_folder_describe(cj_handle folder, const char *name, cj_file_status *status) {
  struct stat found;
  if (fstatat(folder, name, &found, AT_SYMLINK_NOFOLLOW)) return errno;
  *status = cj_status_from(&found);
  return 0;
}

int cj_folder_rename(cj_handle folder, const char *from, const char *to) {
  return renameat(folder, from, folder, to) ? errno : 0;
}

int cj_folder_remove(cj_handle folder, const char *name) {
  return unlinkat(folder, name, 0) ? errno : 0;
}

int cj_folder_list(cj_handle folder, void (*take)(void *context, const char *name), void *context) {
  int copy = cj_past_standard_streams(openat(folder, ".", O_RDONLY | O_CLOEXEC));
  DIR *listing = copy < 0 ? NULL : fdopendir(copy);
  if (!listing) {
    int failure = errno;
    cj_file_close(copy);
    return failure;
  }
  for (const struct dirent *each; (each = readdir(listing));) take(context, each->d_name);
  closedir(listing);
  return 0;
}
