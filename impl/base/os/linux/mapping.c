// The Linux implementation of base/os/mapping.h.
#include "base/os/mapping.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

size_t cj_page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static void *map(size_t size, int protection, int flags) {
  void *start = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  return start == MAP_FAILED ? NULL : start;
}

void *cj_pages_allocate(size_t size) { return map(size, PROT_READ | PROT_WRITE, 0); }

void *cj_pages_reserve(size_t size) { return map(size, PROT_NONE, MAP_NORESERVE); }

void cj_pages_free(void *start, size_t size) { munmap(start, size); }

int cj_pages_protect(void *start, size_t size, cj_protection protection) {
  if (!size) return 0;
  // An Arm processor's instruction cache does not see stores by itself.
  if (protection == CJ_EXECUTABLE) __builtin___clear_cache((char *)start, (char *)start + size);
  return mprotect(start, size, PROT_READ | (protection == CJ_EXECUTABLE ? PROT_EXEC : 0)) ? errno
                                                                                          : 0;
}

void *cj_aligned_allocate(size_t size, size_t alignment) {
  void *memory;
  return posix_memalign(&memory, alignment, size) ? NULL : memory;
}

void cj_aligned_free(void *memory) { free(memory); }
