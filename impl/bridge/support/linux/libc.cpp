// The seal sends some calls that LLVM and its C++ runtime make to the C library here instead. LLVM
// then cannot print, read environment variables or open files.
#include "bridge/support/life.h"

#include <cerrno>
#include <unistd.h>

// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
extern "C" {

ssize_t __real_write(int file, const void *bytes, size_t size);

ssize_t __wrap_write(int file, const void *bytes, size_t size) {
  bool printing = file == STDOUT_FILENO || file == STDERR_FILENO;
  return printing ? static_cast<ssize_t>(size) : __real_write(file, bytes, size);
}

// A result must depend only on the files that the host serves. Without these, the assembler's
// .incbin could read any file.
char *__wrap_getenv(const char *) { return nullptr; }
int __wrap_open(const char *, int, ...) { return errno = EACCES, -1; }
int __wrap_open64(const char *, int, ...) { return errno = EACCES, -1; }

// LLVM needs no plugins and no home folders. With glibc, a reference to one of these functions also
// makes the linker warn about a static program.
void *__wrap_dlopen(const char *, int) { return nullptr; }
int __wrap_getpwnam_r(const char *, void *, char *, size_t, void **entry) {
  return *entry = nullptr, ENOENT;
}
int __wrap_getpwuid_r(uid_t, void *, char *, size_t, void **entry) {
  return *entry = nullptr, ENOENT;
}

// musl lacks these. The first serves unwinding, for which the seal keeps no tables, and the others
// serve the memory figures of LLVM's timers, which we never print.
int __wrap__dl_find_object(void *, void *) { return -1; }
struct HeapFigures {
  int values[10];
};
struct WideHeapFigures {
  size_t values[10];
};
HeapFigures __wrap_mallinfo() { return {}; }
WideHeapFigures __wrap_mallinfo2() { return {}; }

// std::call_once calls this.
int __wrap_pthread_once(void *flag, void (*initialize)()) {
  return cj::initializeOnce(flag, initialize), 0;
}
}
// NOLINTEND(clang-diagnostic-reserved-identifier)
