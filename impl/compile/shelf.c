#include "compile/shelf.h"

#include "base/os/thread.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ITEMS = 128, MOST_BYTES = 256 << 20 };

// The most recently used item comes first. The list holds a reference to each.
static cj_shelved *items;
static cj_lock lock;

// A fork may have caught the list in the middle of a change.
static void take_lock(void) {
  if (cj_lock_take(&lock)) cj_shelf_forget_all();
}

// The caller of these two functions must hold the lock.
static void drop(cj_shelved *item) {
  if (!item || --item->references) return;
  cj_buffer_free(&item->bytes);
  free(item);
}

static cj_shelved *take_out(const cj_digest *key) {
  for (cj_shelved **link = &items; *link; link = &(*link)->next) {
    cj_shelved *found = *link;
    if (memcmp(&found->key, key, sizeof *key) != 0) continue;
    *link = found->next;
    return found;
  }
  return NULL;
}

static cj_shelved *keep(const cj_digest *key, cj_buffer *bytes) {
  cj_shelved *added = bytes->failed ? NULL : malloc(sizeof *added);
  if (!added) {
    cj_buffer_free(bytes);
    return NULL;
  }
  *added = (cj_shelved){*key, *bytes, NULL, 1};
  *bytes = (cj_buffer){0};
  if (added->bytes.size > MOST_BYTES) return added;
  added->references++;
  take_lock();
  drop(take_out(key));
  added->next = items;
  items = added;
  size_t count = 0;
  size_t size = 0;
  for (cj_shelved **link = &items; *link;) {
    cj_shelved *each = *link;
    size += each->bytes.size;
    if (++count <= MOST_ITEMS && size <= MOST_BYTES) {
      link = &each->next;
    } else {
      *link = each->next;
      drop(each);
    }
  }
  cj_lock_give(&lock);
  return added;
}

static cj_shelved *find_in_memory(const cj_digest *key) {
  take_lock();
  cj_shelved *found = take_out(key);
  if (found) {
    found->next = items;
    found->references++;
    items = found;
  }
  cj_lock_give(&lock);
  return found;
}

static cj_shelved *find_on_disk(const cj_digest *key, const cj_disk *disk) {
  cj_buffer bytes = {0};
  if (disk && disk->read(disk->context, key, &bytes)) return keep(key, &bytes);
  cj_buffer_free(&bytes);
  return NULL;
}

cj_shelved *cj_shelf_find(const cj_digest *key, const cj_disk *disk) {
  cj_shelved *found = find_in_memory(key);
  return found ? found : find_on_disk(key, disk);
}

cj_shelved *cj_shelf_find_latest(const cj_digest *key, const cj_disk *disk) {
  cj_shelved *found = find_on_disk(key, disk);
  return found ? found : find_in_memory(key);
}

cj_shelved *cj_shelf_put(const cj_digest *key, cj_buffer *bytes, const cj_disk *disk) {
  if (disk && !bytes->failed) disk->write(disk->context, key, bytes);
  return keep(key, bytes);
}

void cj_shelf_release(cj_shelved *item) {
  if (!item) return;
  take_lock();
  drop(item);
  cj_lock_give(&lock);
}

void cj_shelf_forget_all(void) { items = NULL; }
