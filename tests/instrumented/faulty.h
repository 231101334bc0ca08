// Included before each source of the library's, to send its allocations through faults.c.
#include <stdlib.h>
#include <xmmintrin.h>

#define FAULTY(name) __typeof__(name) faulty_##name;
FAULTY(malloc)
FAULTY(calloc) FAULTY(realloc) FAULTY(aligned_alloc) FAULTY(posix_memalign) FAULTY(free)
#define malloc(...) faulty_malloc(__VA_ARGS__)
#define calloc(...) faulty_calloc(__VA_ARGS__)
#define realloc(...) faulty_realloc(__VA_ARGS__)
#define aligned_alloc(...) faulty_aligned_alloc(__VA_ARGS__)
#define posix_memalign(...) faulty_posix_memalign(__VA_ARGS__)
#define free(...) faulty_free(__VA_ARGS__)
