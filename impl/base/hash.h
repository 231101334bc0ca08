#ifndef CJ_HASH_H
#define CJ_HASH_H

#include <stddef.h>
#include <stdint.h>

// We borrow the xxHash inside libzstd.a. zstd installs no header that declares it.
unsigned long long ZSTD_XXH64(const void *bytes, size_t size, unsigned long long seed);

static inline uint64_t cj_hash(const void *bytes, size_t size) {
  return ZSTD_XXH64(bytes, size, 0);
}

#endif
