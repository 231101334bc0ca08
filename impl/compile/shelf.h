// Keeps precompiled headers, and the notes about them, by key: in this process's memory, and also
// in the disk cache if the compile has one. Anything may be gone when it is next asked for.
#ifndef CJ_SHELF_H
#define CJ_SHELF_H

#include "base/buffer.h"
#include "base/digest.h"

// The disk cache, as far as the compiler needs to know it.
typedef struct {
  void *context;
  const char *name; // tells one cache from another
  bool (*read)(void *context, const cj_digest *key, cj_buffer *bytes);
  void (*write)(void *context, const cj_digest *key, const cj_buffer *bytes);
} cj_disk;

typedef struct cj_shelved cj_shelved;
struct cj_shelved {
  cj_digest key;
  cj_buffer bytes; // never changed
  cj_shelved *next;
  size_t references;
};

// In these functions `disk` may be NULL. The caller must release what they return.
// This one looks in memory first, and returns NULL if neither place has the key.
cj_shelved *cj_shelf_find(const cj_digest *key, const cj_disk *disk);
// This one looks on disk first, for something that other processes change too.
cj_shelved *cj_shelf_find_latest(const cj_digest *key, const cj_disk *disk);
// Takes over `bytes`, even if it runs out of memory and returns NULL.
cj_shelved *cj_shelf_put(const cj_digest *key, cj_buffer *bytes, const cj_disk *disk);
void cj_shelf_release(cj_shelved *item);

// Empties the shelf in a forked helper. It frees nothing, because the helper may have dropped the
// memory.
void cj_shelf_forget_all(void);

#endif
