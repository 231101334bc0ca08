#include "base/process.h"

#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static atomic_bool ignores_environment;

void cudajit_ignore_environment(void) { atomic_store(&ignores_environment, true); }

const char *cj_environment(const char *name) {
  const char *value = atomic_load(&ignores_environment) ? NULL : secure_getenv(name);
  return value && *value ? value : NULL;
}

double cj_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// The first object listed is the program itself.
static int program_has_loader(struct dl_phdr_info *object, size_t size, void *found) {
  (void)size;
  for (size_t i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == PT_INTERP) *(bool *)found = true;
  return 1;
}

bool cj_is_static_program(void) {
  bool dynamic = false;
  dl_iterate_phdr(program_has_loader, &dynamic);
  return !dynamic;
}

int cj_memory_file(const char *label) {
  enum { CLOSE_ON_EXEC = 1 };
  return (int)syscall(SYS_memfd_create, label, CLOSE_ON_EXEC);
}

bool cj_write_all(int file, const void *bytes, size_t size) {
  struct rlimit limit;
  if (!getrlimit(RLIMIT_FSIZE, &limit) && size > limit.rlim_cur) return errno = EFBIG, false;
  for (size_t done = 0; done < size;) {
    ssize_t count = write(file, (const char *)bytes + done, size - done);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) done += (size_t)count;
  }
  return true;
}

bool cj_read_all(int file, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t count = read(file, (char *)bytes + done, size - done);
    if (!count) errno = EIO;
    if (count > 0) done += (size_t)count;
    else if (errno != EINTR) return false;
  }
  return true;
}

bool cj_lock_try(cj_lock *lock) {
  int self = getpid();
  return atomic_exchange(&lock->holder, self) != self;
}

void cj_lock_take(cj_lock *lock) {
  while (!cj_lock_try(lock)) usleep(20);
}

void cj_lock_give(cj_lock *lock) { atomic_store(&lock->holder, 0); }
