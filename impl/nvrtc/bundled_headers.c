// The functions that unpack NVRTC's bundled headers into a folder, for the host to name with -I.
//
// Our headers are found without a path, so the folders stay empty, and we never delete a file. If
// the fallback has these functions it does the work, because its compiles need the files.
#include "../base/os/platform.h"
#include "dropin.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PATH_SIZE = 4096 };

static nvrtcResult refuse(const char **log, const char *message) {
  if (log) *log = message;
  return NVRTC_ERROR_INVALID_INPUT;
}

static nvrtcResult report_errno(const char **log, const char *action, const char *folder) {
  static _Thread_local char message[512];
  snprintf(message, sizeof message, "nvrtc: error: cannot %s the folder '%.300s': %s", action,
           folder, strerror(errno));
  if (log) *log = message;
  return NVRTC_ERROR_BUILTIN_OPERATION_FAILURE;
}

nvrtcResult nvrtcGetBundledHeadersInfo(nvrtcBundledHeadersInfo *info, const char **log) {
  HAND_ON(nvrtcGetBundledHeadersInfo, info, log);
  if (!info) return refuse(log, "nvrtc: error: info is NULL");
  *info = (nvrtcBundledHeadersInfo){
      .available = 1, .cudaVersionMajor = MAJOR, .cudaVersionMinor = MINOR};
  return NVRTC_SUCCESS;
}

// Hosts name both the folder and this one inside it.
static bool name_cccl_folder(const char *folder, char path[PATH_SIZE]) {
  bool fits = snprintf(path, PATH_SIZE, "%s/cccl/", folder) < PATH_SIZE;
  if (!fits) errno = ENAMETOOLONG;
  return fits;
}

// Makes each folder of the path that a slash follows.
static bool make_folders(char *path) {
  for (char *slash = path; (slash = strpbrk(slash + 1, CJ_SEPARATORS));) {
    *slash = 0;
    bool present = !mkdir(path, 0777) || errno == EEXIST;
    *slash = '/';
    if (!present) return false;
  }
  return !access(path, F_OK);
}

static const char no_folder[] = "nvrtc: error: the path of the folder is NULL or empty";

nvrtcResult nvrtcInstallBundledHeaders(const char *folder, unsigned flags, const char **log) {
  HAND_ON(nvrtcInstallBundledHeaders, folder, flags, log);
  if (!folder || !*folder) return refuse(log, no_folder);
  if (flags & ~(unsigned)(NVRTC_INSTALL_HEADERS_FORCE_OVERWRITE | NVRTC_INSTALL_HEADERS_NO_WAIT))
    return refuse(log, "nvrtc: error: unknown flags; use the NVRTC_INSTALL_HEADERS_ values");
  char path[PATH_SIZE];
  if (!name_cccl_folder(folder, path) || !make_folders(path))
    return report_errno(log, "make", folder);
  return NVRTC_SUCCESS;
}

static bool remove_if_empty(const char *folder) {
  return !rmdir(folder) || errno == ENOENT || errno == ENOTEMPTY;
}

nvrtcResult nvrtcRemoveBundledHeaders(const char *folder, const char **log) {
  HAND_ON(nvrtcRemoveBundledHeaders, folder, log);
  if (!folder || !*folder) return refuse(log, no_folder);
  char path[PATH_SIZE];
  if (!name_cccl_folder(folder, path) || !remove_if_empty(path) || !remove_if_empty(folder))
    return report_errno(log, "remove", folder);
  return NVRTC_SUCCESS;
}
