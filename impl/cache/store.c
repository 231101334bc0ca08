#include "cache/store.h"

#include "cache/usage.h"

#include <errno.h>
#include <stdio.h>

static int read_whole(cj_handle file, uint64_t most, cj_buffer *bytes) {
  cj_file_status status;
  int failure = cj_file_describe(file, &status);
  if (failure) return failure;
  if (status.size > most) return EFBIG;
  char *room = cj_buffer_grow(bytes, (size_t)status.size);
  failure = room ? cj_file_read(file, room, bytes->size) : ENOMEM;
  if (!failure) cj_file_touch(file);
  return failure;
}

int cj_store_read(const cj_cache_folder *folder, const char *key, cj_buffer *bytes) {
  cj_handle directory;
  cj_handle file = CJ_NO_FILE;
  int failure = cj_cache_open_folder(folder, false, &directory);
  if (!failure) failure = cj_cache_open_file(folder, directory, key, CJ_READ, &file);
  if (!failure) failure = read_whole(file, folder->max_bytes, bytes);
  cj_file_close(file);
  cj_file_close(directory);
  return failure;
}

// We do not flush the file to disk, because an entry that a power cut damages fails its checksum.
// So does an entry that two processes write at once, on a file system without locks.
static int replace(const cj_cache_folder *folder, cj_handle directory, const char *key,
                   const cj_buffer *bytes) {
  char name[CJ_NAME_SIZE];
  snprintf(name, sizeof name, "%s.new", key);
  cj_folder_remove(directory, name);
  cj_handle file;
  int failure = cj_cache_open_file(folder, directory, name, CJ_CREATE_NEW, &file);
  if (failure) return failure;
  failure = cj_file_write(file, bytes->data, bytes->size);
  int closing = cj_file_close(file);
  if (!failure) failure = closing ? closing : cj_folder_rename(directory, name, key);
  if (failure) cj_folder_remove(directory, name);
  return failure;
}

int cj_store_write(const cj_cache_folder *folder, const char *key, const cj_buffer *bytes,
                   uint64_t *evicted) {
  if (bytes->size > folder->max_bytes) return EFBIG;
  cj_handle directory;
  int failure = cj_cache_open_folder(folder, true, &directory);
  if (failure) return failure;
  *evicted = cj_usage_make_room(folder, directory, bytes->size);
  failure = replace(folder, directory, key, bytes);
  cj_file_close(directory);
  return failure;
}
