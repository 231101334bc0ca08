// The Linux implementation of base/os/library.h. A static program's part is in foreign/.
#include "base/os/library.h"

#include "base/os/file.h"
#include "base/os/linux/descriptor.h"
#include "base/os/linux/foreign/foreign.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

// The first object that is listed is the program itself.
static int read_loader_path(struct dl_phdr_info *object, size_t size, void *path) {
  (void)size;
  for (const Elf64_Phdr *each = object->dlpi_phdr; each < object->dlpi_phdr + object->dlpi_phnum;
       each++)
    if (each->p_type == PT_INTERP) // NOLINTNEXTLINE(performance-no-int-to-ptr)
      *(const char **)path = (const char *)(object->dlpi_addr + each->p_vaddr);
  return 1;
}

// Returns NULL in a static program.
static const char *own_loader(void) {
  const char *path = NULL;
  dl_iterate_phdr(read_loader_path, (void *)&path);
  return path;
}

static bool open_natively(const char *path, cj_library *library, const char **why) {
  *library = (cj_library){RTLD_DEFAULT, 0};
  // We look dlopen up by name, because glibc makes the linker warn about every static program that
  // refers to it.
  void *(*open_library)(const char *, int);
  if (!cj_library_bind(library, "dlopen", (void *)&open_library))
    library->handle = open_library(path, RTLD_NOW | RTLD_LOCAL);
  if (!library->handle) *why = dlerror();
  return library->handle;
}

bool cj_library_open(const char *path, cj_library *library, const char **why) {
  const char *loader = own_loader();
  if (!loader) return cj_foreign_open(path, library, why);
  // A program that is linked dynamically with musl cannot load a library that was built for glibc
  // either.
  return (strstr(loader, "ld-musl") && cj_foreign_open(path, library, why)) ||
         open_natively(path, library, why);
}

// The file has no name on disk. It stays open, because gdb reads the library by this path.
bool cj_library_open_bytes(const char *label, const void *bytes, size_t size, cj_library *library) {
  enum { CLOSE_ON_EXEC = 1 };
  int file = own_loader() ? (int)syscall(SYS_memfd_create, label, CLOSE_ON_EXEC) : -1;
  if ((file = cj_past_standard_streams(file)) < 0) return false;
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), file);
  const char *why;
  bool opened = !cj_file_write(file, bytes, size) && open_natively(path, library, &why);
  if (!opened) close(file);
  return opened;
}

int cj_library_bind(const cj_library *library, const char *symbol, void *pointer) {
  void *address = NULL;
  int failure = 0;
  if (cj_library_is_foreign(library)) failure = cj_foreign_find(library, symbol, &address);
  else address = dlsym(library->handle, symbol);
  memcpy(pointer, (const void *)&address, sizeof address);
  return failure ? failure : address ? 0 : ENOENT;
}

bool cj_library_gate(const cj_library *library, const cj_gate_rules *rules, void *pointer) {
  uintptr_t function;
  memcpy(&function, pointer, sizeof function);
  if (!function || !cj_library_is_foreign(library)) return true;
  function = cj_foreign_gate(function, library->generation, rules);
  memcpy(pointer, &function, sizeof function);
  return function;
}

bool cj_library_callback_gate(uintptr_t *function) {
  return !*function || (*function = cj_foreign_gate(*function, 0, NULL));
}

int cj_visit_begin(const cj_library *library, cj_visit *visit) {
  visit->own_storage = NULL;
  return cj_library_is_foreign(library) ? cj_foreign_enter(library->generation, visit) : 0;
}

void cj_visit_end(const cj_visit *visit) {
  if (visit->own_storage) cj_foreign_leave(visit);
}

void **cj_library_thread_note(const cj_library *library) {
  return cj_library_is_foreign(library) ? cj_foreign_note(library->generation) : NULL;
}
