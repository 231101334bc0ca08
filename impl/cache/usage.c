// Keeps the folder within its limit.
#include "cache/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
  double used;
  uint64_t size;
  char name[CJ_NAME_SIZE];
} item;

// Whatever else is in the folder is the user's, and stays.
static bool is_ours(const char *name) {
  if (strspn(name, "0123456789abcdef") != CJ_KEY_LENGTH) return false;
  const char *ending = name + CJ_KEY_LENGTH;
  return !*ending || strcmp(ending, ".new") == 0 || strcmp(ending, ".lock") == 0;
}

static int list_items(int directory, cj_buffer *items) {
  int copy = openat(directory, ".", O_RDONLY | O_CLOEXEC);
  DIR *listing = copy < 0 ? NULL : fdopendir(copy);
  if (!listing) {
    int failure = errno;
    if (copy >= 0) close(copy);
    return failure;
  }
  for (const struct dirent *each; (each = readdir(listing));) {
    struct stat status;
    if (!is_ours(each->d_name) || fstatat(directory, each->d_name, &status, AT_SYMLINK_NOFOLLOW))
      continue;
    item found = {(double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec,
                  (uint64_t)status.st_size, ""};
    memcpy(found.name, each->d_name, strlen(each->d_name));
    cj_buffer_append(items, &found, sizeof found);
  }
  closedir(listing);
  return items->failed ? ENOMEM : 0;
}

static int newest_first(const void *a, const void *b) {
  double difference = ((const item *)b)->used - ((const item *)a)->used;
  return (difference > 0) - (difference < 0);
}

int cj_folder_trim(int directory, uint64_t max_bytes, cj_usage *left) {
  cj_buffer items = {0};
  int failure = list_items(directory, &items);
  size_t count = failure ? 0 : items.size / sizeof(item);
  if (count) qsort(items.data, count, sizeof(item), newest_first);
  *left = (cj_usage){0};
  bool full = !max_bytes;
  for (size_t i = 0; i < count; i++) {
    const item *each = (const item *)items.data + i;
    bool is_entry = !each->name[CJ_KEY_LENGTH];
    full |= each->size > max_bytes - left->bytes;
    if (full && (!unlinkat(directory, each->name, 0) || errno == ENOENT)) {
      left->evicted += is_entry;
      continue;
    }
    if (full) failure = errno;
    left->entries += is_entry;
    left->bytes += each->size;
  }
  cj_buffer_free(&items);
  return failure;
}

// `usage` holds a sum that is never too small, so that the folder is listed only when it may be
// full.
uint64_t cj_folder_make_room(const cj_folder *folder, int directory, size_t size) {
  static cj_lock in_process;
  cj_lock_take(&in_process);
  int file = cj_folder_open_file(folder, directory, "usage", O_RDWR | O_CREAT);
  cj_usage usage = {0};
  bool known = file >= 0 && cj_lock_file(file, 1, NULL) &&
               pread(file, &usage.bytes, sizeof usage.bytes, 0) == sizeof usage.bytes;
  uint64_t room = folder->max_bytes - size;
  if (!known || usage.bytes > room) cj_folder_trim(directory, room - room / 8, &usage);
  usage.bytes += size;
  if (file >= 0) {
    cj_write_all(file, &usage.bytes, sizeof usage.bytes);
    close(file);
  }
  cj_lock_give(&in_process);
  return usage.evicted;
}
