#include "cache/usage.h"

#include "base/os/thread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  double used;
  uint64_t size;
  char name[CJ_NAME_SIZE];
} item;

// Any other file in the folder is the user's, and we never remove it.
static bool is_ours(const char *name) {
  if (strspn(name, "0123456789abcdef") != CJ_KEY_LENGTH) return false;
  const char *ending = name + CJ_KEY_LENGTH;
  return !*ending || strcmp(ending, ".new") == 0 || strcmp(ending, ".lock") == 0;
}

typedef struct {
  cj_handle directory;
  cj_buffer *items;
} listing;

static void add_item(void *context, const char *name) {
  const listing *list = context;
  cj_file_status status;
  if (!is_ours(name) || cj_folder_describe(list->directory, name, &status)) return;
  item found = {status.modified, status.size, ""};
  memcpy(found.name, name, strlen(name));
  cj_buffer_append(list->items, &found, sizeof found);
}

static int newest_first(const void *a, const void *b) {
  double difference = ((const item *)b)->used - ((const item *)a)->used;
  return (difference > 0) - (difference < 0);
}

int cj_usage_trim(cj_handle directory, uint64_t max_bytes, cj_usage *left) {
  cj_buffer items = {0};
  int failure = cj_folder_list(directory, add_item, &(listing){directory, &items});
  if (!failure && items.failed) failure = ENOMEM;
  size_t count = failure ? 0 : items.size / sizeof(item);
  if (count) qsort(items.data, count, sizeof(item), newest_first);
  *left = (cj_usage){0};
  bool full = !max_bytes;
  for (size_t i = 0; i < count; i++) {
    const item *each = (const item *)items.data + i;
    bool is_entry = !each->name[CJ_KEY_LENGTH];
    full |= each->size > max_bytes - left->bytes;
    int refusal = full ? cj_folder_remove(directory, each->name) : 0;
    if (full && (!refusal || refusal == ENOENT)) {
      left->evicted += is_entry;
      continue;
    }
    if (full) failure = refusal;
    left->entries += is_entry;
    left->bytes += each->size;
  }
  cj_buffer_free(&items);
  return failure;
}

// The file `usage` holds an upper bound on the cache's size, so that we list the folder only when
// it may be full.
uint64_t cj_usage_make_room(const cj_cache_folder *folder, cj_handle directory, size_t size) {
  static cj_lock in_process;
  cj_lock_take(&in_process);
  cj_handle file;
  cj_usage usage = {0};
  bool known = !cj_cache_open_file(folder, directory, "usage", CJ_UPDATE, &file) &&
               cj_cache_lock_file(file, 1, NULL) &&
               !cj_file_read(file, &usage.bytes, sizeof usage.bytes);
  uint64_t room = folder->max_bytes - size;
  if (!known || usage.bytes > room) cj_usage_trim(directory, room - room / 8, &usage);
  usage.bytes += size;
  if (file != CJ_NO_FILE && !cj_file_rewind(file))
    cj_file_write(file, &usage.bytes, sizeof usage.bytes);
  cj_file_close(file);
  cj_lock_give(&in_process);
  return usage.evicted;
}
