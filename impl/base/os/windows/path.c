// The Windows implementation of the path functions of base/os/folder.h.
#include "base/os/folder.h"

#include "base/os/process.h"
#include "base/os/windows/system.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void cj_path_append_absolute(cj_buffer *to, const char *path) {
  wchar_t *wide = cj_widen_path(path);
  char *full = wide ? cj_narrow(wide) : NULL;
  cj_buffer_printf(to, "%s", full ? full : path);
  free(full);
  free(wide);
}

int cj_path_resolve(const char *path, char resolved[CJ_PATH_SIZE]) {
  HANDLE file = cj_open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
  wchar_t *wide = file == INVALID_HANDLE_VALUE ? NULL : cj_path_of(file);
  char *text = wide ? cj_narrow(wide) : NULL;
  int failure = !text                                                         ? cj_last_errno()
                : snprintf(resolved, CJ_PATH_SIZE, "%s", text) < CJ_PATH_SIZE ? 0
                                                                              : ENAMETOOLONG;
  cj_file_close(cj_portable(file));
  free(text);
  free(wide);
  return failure;
}

void cj_path_append_cache_folder(cj_buffer *to) {
  const char *folder = cj_environment("LOCALAPPDATA");
  if (!folder) return;
  cj_buffer path = {0};
  cj_buffer_printf(&path, "%s\\cudajit", folder);
  to->failed |= path.failed;
  cj_path_append_absolute(to, cj_buffer_text(&path));
  cj_buffer_free(&path);
}

// Host code is not compiled on Windows.
void cj_system_cxx_folders(cj_strings *folders) { (void)folders; }

void cj_system_c_folders(cj_strings *folders) { (void)folders; }
