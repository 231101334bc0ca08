// The Linux implementation of the path functions of base/os/folder.h.
#include "base/os/folder.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

_Static_assert(CJ_PATH_SIZE == PATH_MAX, "realpath writes that many bytes");

void cj_path_append_absolute(cj_buffer *to, const char *path) {
  char current[PATH_MAX];
  if (*path != '/' && getcwd(current, sizeof current)) cj_buffer_printf(to, "%s/", current);
  cj_buffer_printf(to, "%s", path);
}

int cj_path_resolve(const char *path, char resolved[CJ_PATH_SIZE]) {
  return realpath(path, resolved) ? 0 : errno;
}

// Adds the matching folder that has the highest version.
static void add_newest(const char *pattern, cj_strings *folders) {
  glob_t found;
  int failure = glob(pattern, GLOB_ONLYDIR, NULL, &found);
  folders->pointers.failed |= failure == GLOB_NOSPACE;
  const char *best = NULL;
  for (size_t i = 0; !failure && i < found.gl_pathc; i++)
    if (!best || strverscmp(found.gl_pathv[i], best) > 0) best = found.gl_pathv[i];
  if (best) cj_strings_add(folders, "%s", best);
  if (!failure) globfree(&found);
}

// These are where Debian, Red Hat and their relatives keep GCC's library.
void cj_system_cxx_folders(cj_strings *folders) {
  add_newest("/usr/include/c++/[0-9]*", folders);
  add_newest("/usr/include/x86_64-*/c++/[0-9]*", folders);
  add_newest("/usr/include/c++/[0-9]*/x86_64-*", folders);
  add_newest("/usr/include/c++/[0-9]*/backward", folders);
}

void cj_system_c_folders(cj_strings *folders) {
  cj_strings_add(folders, "/usr/local/include");
  cj_strings_add(folders, "/usr/include/x86_64-linux-gnu");
  cj_strings_add(folders, "/usr/include");
}
