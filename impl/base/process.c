#include "base/process.h"

#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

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

void cj_lock_take(cj_lock *lock) {
  const struct timespec pause = {.tv_nsec = 20000};
  for (int self = getpid(); atomic_exchange(&lock->holder, self) == self;) nanosleep(&pause, NULL);
}

void cj_lock_give(cj_lock *lock) { atomic_store(&lock->holder, 0); }
