// Whole pages of memory, and memory with a large alignment.
#ifndef CJ_OS_MAPPING_H
#define CJ_OS_MAPPING_H

#include <stddef.h>

size_t cj_page_size(void);

// These two return NULL on failure. The first gives zeroed pages that can be read and written. The
// second only reserves addresses, which cannot be accessed.
void *cj_pages_allocate(size_t size);
void *cj_pages_reserve(size_t size);
void cj_pages_free(void *start, size_t size);

typedef enum { CJ_READ_ONLY, CJ_EXECUTABLE } cj_protection;
int cj_pages_protect(void *start, size_t size, cj_protection protection);

// The alignment is a power of two, and at least that of a pointer. Returns NULL on failure.
void *cj_aligned_allocate(size_t size, size_t alignment);
void cj_aligned_free(void *memory);

#endif
