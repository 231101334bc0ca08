// Reads and writes the entries of the cache's folder. Both functions give 0 or an errno value.
#ifndef CJ_CACHE_STORE_H
#define CJ_CACHE_STORE_H

#include "cache/folder.h"

// Reading also marks the entry as recently used.
int cj_store_read(const cj_cache_folder *folder, const char *key, cj_buffer *bytes);
int cj_store_write(const cj_cache_folder *folder, const char *key, const cj_buffer *bytes,
                   uint64_t *evicted);

#endif
