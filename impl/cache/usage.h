// Keeps the cache's folder within its limit.
#ifndef CJ_CACHE_USAGE_H
#define CJ_CACHE_USAGE_H

#include "cache/folder.h"

typedef struct {
  uint64_t entries, bytes, evicted;
} cj_usage;

// Removes the least recently used files until the rest fit. Gives 0 or an errno value.
int cj_usage_trim(cj_handle directory, uint64_t max_bytes, cj_usage *left);
// Adds `size` to the recorded usage, and trims the folder if that would not fit. Returns how many
// entries it removed.
uint64_t cj_usage_make_room(const cj_cache_folder *folder, cj_handle directory, size_t size);

#endif
