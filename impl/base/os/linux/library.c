// The Linux implementation of base/os/library.h.
#include "base/os/library.h"

#include "base/os/file.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// The first object that is listed is the program itself.
static int program_has_loader(struct dl_phdr_info *object, size_t size, void *found) {
  (void)size;
  for (size_t i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_INTERP) *(bool *)found = true;
  return 1;
}

bool cj_can_load_libraries(void) {
  bool dynamic = false;
  dl_iterate_phdr(program_has_loader, &dynamic);
  return dynamic;
}

void *cj_library_open(const char *path, const char **why) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!library) *why = dlerror();
  return library;
}

// The file has no name on disk. It stays open, because gdb reads the library by this path.
void *cj_library_open_bytes(const char *label, const void *bytes, size_t size) {
  enum { CLOSE_ON_EXEC = 1 };
  int file = cj_can_load_libraries() ? (int)syscall(SYS_memfd_create, label, CLOSE_ON_EXEC) : -1;
  if (file < 0) return NULL;
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), file);
  const char *why;
  void *library = cj_file_write(file, bytes, size) ? NULL : cj_library_open(path, &why);
  if (!library) close(file);
  return library;
}

bool cj_library_bind(void *library, const char *symbol, void *pointer) {
  void *address = dlsym(library, symbol);
  memcpy(pointer, (const void *)&address, sizeof address);
  return address;
}
