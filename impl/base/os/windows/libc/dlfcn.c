#include "base/os/windows/system.h"

#include <dlfcn.h>

enum { TEXT_SIZE = 1024 };

static _Thread_local char error[TEXT_SIZE];

void *dlopen(const char *path, int flags) {
  (void)flags;
  bool has_folder = strpbrk(path, "/\\");
  wchar_t *wide = has_folder ? cj_widen_path(path) : cj_widen(path);
  DWORD mode = 0;
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode); // or a broken library opens a dialog
  HMODULE library = wide ? LoadLibraryExW(wide, NULL,
                                          has_folder ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR |
                                                           LOAD_LIBRARY_SEARCH_SYSTEM32
                                                     : LOAD_LIBRARY_SEARCH_SYSTEM32)
                         : NULL;
  if (!library) snprintf(error, sizeof error, "%.300s: %s", path, cj_last_message());
  SetThreadErrorMode(mode, NULL);
  free(wide);
  return library;
}

void *dlsym(void *library, const char *symbol) { return (void *)GetProcAddress(library, symbol); }

const char *dlerror(void) { return error; }

int dladdr(const void *address, Dl_info *info) {
  static _Thread_local char paths[2][TEXT_SIZE];
  static _Thread_local unsigned calls;
  HMODULE module = cj_module_at(address);
  wchar_t *wide = module ? cj_module_path(module) : NULL;
  char *path = wide ? cj_narrow(wide) : NULL;
  char *kept = paths[calls++ % 2];
  bool found = path && snprintf(kept, TEXT_SIZE, "%s", path) < TEXT_SIZE;
  *info = (Dl_info){kept, module};
  free(path);
  free(wide);
  return found;
}
