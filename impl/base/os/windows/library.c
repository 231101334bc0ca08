// The Windows implementation of base/os/library.h. No library is foreign here.
#include "base/os/library.h"

#include "base/os/windows/system.h"

#include <dlfcn.h>
#include <string.h>

bool cj_library_open(const char *path, cj_library *library, const char **why) {
  *library = (cj_library){dlopen(path, RTLD_LAZY), 0};
  if (!library->handle) *why = dlerror();
  return library->handle;
}

bool cj_library_open_bytes(const char *label, const void *bytes, size_t size, cj_library *library) {
  (void)label, (void)bytes, (void)size, (void)library;
  return false;
}

int cj_library_bind(const cj_library *library, const char *symbol, void *pointer) {
  void *address = dlsym(library->handle, symbol);
  memcpy(pointer, (const void *)&address, sizeof address);
  return address ? 0 : ENOENT;
}

bool cj_library_gate(const cj_library *library, const cj_gate_rules *rules, void *pointer) {
  (void)library, (void)rules, (void)pointer;
  return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
bool cj_library_callback_gate(uintptr_t *function) { return (void)function, true; }

int cj_visit_begin(const cj_library *library, cj_visit *visit) {
  (void)library, (void)visit;
  return 0;
}

void cj_visit_end(const cj_visit *visit) { (void)visit; }

void **cj_library_thread_note(const cj_library *library) { return (void)library, NULL; }
