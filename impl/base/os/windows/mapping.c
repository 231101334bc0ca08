// The Windows implementation of base/os/mapping.h.
#include "base/os/mapping.h"

#include "base/os/windows/system.h"

#include <malloc.h>

size_t cj_page_size(void) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwPageSize;
}

void *cj_pages_allocate(size_t size) {
  return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void *cj_pages_reserve(size_t size) { return VirtualAlloc(NULL, size, MEM_RESERVE, PAGE_NOACCESS); }

void cj_pages_free(void *start, size_t size) {
  (void)size;
  VirtualFree(start, 0, MEM_RELEASE);
}

int cj_pages_protect(void *start, size_t size, cj_protection protection) {
  DWORD before;
  DWORD wanted = protection == CJ_EXECUTABLE ? PAGE_EXECUTE_READ : PAGE_READONLY;
  return !size || VirtualProtect(start, size, wanted, &before) ? 0 : EACCES;
}

void *cj_aligned_allocate(size_t size, size_t alignment) {
  return _aligned_malloc(size, alignment);
}

void cj_aligned_free(void *memory) { _aligned_free(memory); }
