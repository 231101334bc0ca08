// The Linux implementation of the path functions of base/os/folder.h.
#include "base/os/folder.h"

#include "base/os/platform.h"
#include "base/os/process.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

_Static_assert(CJ_PATH_SIZE == PATH_MAX, "realpath writes that many bytes");

void cj_path_append_absolute(cj_buffer *to, const char *path) {
  char current[PATH_MAX];
  if (*path != '/' && getcwd(current, sizeof current)) cj_buffer_printf(to, "%s/", current);
  cj_buffer_printf(to, "%s", path);
}

void cj_path_append_cache_folder(cj_buffer *to) {
  const char *caches = cj_environment("XDG_CACHE_HOME");
  const char *start = caches ? caches : cj_environment("HOME");
  if (!start) return;
  cj_path_append_absolute(to, start);
  cj_buffer_printf(to, "%s/cudajit", caches ? "" : "/.cache");
}

int cj_path_resolve(const char *path, char resolved[CJ_PATH_SIZE]) {
  return realpath(path, resolved) ? 0 : errno;
}

// Finds the matching folder that has the highest version. We do not use glob, because with glibc it
// makes the linker warn about a static program.
static void find_newest(const char *folder, const char *pattern, char best[PATH_MAX]) {
  size_t length = strcspn(pattern, "/");
  char name[NAME_MAX + 1];
  snprintf(name, sizeof name, "%.*s", (int)length, pattern);
  DIR *listing = opendir(folder);
  if (!listing) return;
  if (!length && strverscmp(folder, best) > 0) snprintf(best, PATH_MAX, "%s", folder);
  for (const struct dirent *each; length && (each = readdir(listing));) {
    char path[PATH_MAX];
    if (!fnmatch(name, each->d_name, FNM_PERIOD) &&
        snprintf(path, sizeof path, "%s/%s", folder, each->d_name) < (int)sizeof path)
      find_newest(path, pattern + length + (pattern[length] == '/'), best);
  }
  closedir(listing);
}

// These are where Debian, Red Hat and their relatives keep GCC's library.
void cj_system_cxx_folders(cj_strings *folders) {
  static const char *const patterns[] = {"c++/[0-9]*", CJ_ARCHITECTURE "-*/c++/[0-9]*",
                                         "c++/[0-9]*/" CJ_ARCHITECTURE "-*", "c++/[0-9]*/backward"};
  for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
    char best[PATH_MAX] = "";
    find_newest("/usr/include", patterns[i], best);
    if (*best) cj_strings_add(folders, "%s", best);
  }
}

void cj_system_c_folders(cj_strings *folders) {
  cj_strings_add(folders, "/usr/local/include");
  cj_strings_add(folders, "/usr/include/" CJ_ARCHITECTURE "-linux-gnu");
  cj_strings_add(folders, "/usr/include");
  // GCC's own folder has omp.h.
  char best[PATH_MAX] = "";
  find_newest("/usr/lib/gcc", CJ_ARCHITECTURE "-*/[0-9]*/include", best);
  if (*best) cj_strings_add(folders, "%s", best);
}
