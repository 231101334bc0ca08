// Turns what stat() gives into what base/os/file.h describes.
#ifndef CJ_OS_STATUS_H
#define CJ_OS_STATUS_H

#include "base/os/file.h"

#include <sys/stat.h>
#include <unistd.h>

static inline cj_file_status cj_status_from(const struct stat *status) {
  return (cj_file_status){.kind = S_ISREG(status->st_mode)   ? CJ_REGULAR_FILE
                                  : S_ISDIR(status->st_mode) ? CJ_FOLDER
                                                             : CJ_OTHER_FILE,
                          .size = (uint64_t)status->st_size,
                          .device = status->st_dev,
                          .number = status->st_ino,
                          .modified = (double)status->st_mtim.tv_sec +
                                      1e-9 * (double)status->st_mtim.tv_nsec};
}

#endif
