// This is included before each of the library's sources, to send its allocations through faults.c.
#include <stdlib.h>

#define FAULTY(name) __typeof__(name) faulty_##name
FAULTY(malloc);
FAULTY(calloc);
FAULTY(realloc);
FAULTY(aligned_alloc);
FAULTY(posix_memalign);
FAULTY(free);
#define malloc faulty_malloc
#define calloc faulty_calloc
#define realloc faulty_realloc
#define aligned_alloc faulty_aligned_alloc
#define posix_memalign faulty_posix_memalign
#define free faulty_free
