#include "cache/cache.h"

#include "base/error.h"
#include "base/os/platform.h"
#include "base/os/process.h"
#include "cache/claim.h"
#include "cache/entry.h"
#include "cache/store.h"
#include "cache/usage.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  FIRST_DESC_SIZE = offsetof(cudajit_cache_desc, context) + sizeof(void *),
  FIRST_STATS_SIZE = offsetof(cudajit_cache_stats, last_errno) + sizeof(int64_t)
};

typedef enum {
  HIT,
  ABSENT,
  OUTDATED,
  DAMAGED,
  UNAVAILABLE,
  STORED,
  NOT_STORED,
  EVICTED,
  OUTCOMES
} outcome;

struct cudajit_cache {
  cudajit_cache_desc desc; // `get` is NULL if the cache is turned off
  cj_cache_folder folder;
  _Atomic uint64_t counts[OUTCOMES];
  atomic_int last_errno;
};

// Leaves the path empty if there is no folder to use. The path is absolute, because the host may
// change its working folder.
static void choose_folder(const char *given, cj_buffer *path) {
  if (!given || !*given) given = cj_environment("CUDAJIT_CACHE_DIR");
  if (given) cj_path_append_absolute(path, given);
  else cj_path_append_cache_folder(path);
}

static cudajit_error *folder_error(const cj_cache_folder *folder, int failure) {
  if (failure == ENOMEM) return cj_out_of_memory();
  if (failure != EPERM)
    return cj_error(CUDAJIT_ERROR_CACHE, "cannot trim the cache %s: %s", folder->path,
                    strerror(failure));
  return cj_error(
      CUDAJIT_ERROR_CACHE,
      "other users can write to the cache %s, and so choose the code that you run; " CJ_MAKE_PRIVATE
      ", or allow a shared one",
      folder->path);
}

cudajit_error *cudajit_cache_open(const cudajit_cache_desc *desc, cudajit_cache **cache) {
  CJ_RESULT(cache);
  cudajit_cache_desc own = {0};
  if (desc)
    CJ_TRY(cj_read_descriptor("cudajit_cache_desc", desc, FIRST_DESC_SIZE, &own, sizeof own));
  if (own.flags & ~(uint64_t)CUDAJIT_CACHE_SHARED || (own.put && !own.get) ||
      (own.get && own.folder))
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "%s: give known flags, and either a folder or `get` with or without `put`",
                    __func__);
  const char *wish = cj_environment("CUDAJIT_CACHE");
  cj_buffer path = {0};
  if (wish && strcmp(wish, "0") == 0) own.get = NULL;
  else if (!own.get) choose_folder(own.folder, &path);
  cudajit_cache *made = path.failed ? NULL : calloc(1, sizeof *made);
  if (!made) {
    cj_buffer_free(&path);
    return cj_out_of_memory();
  }
  made->desc = own;
  made->folder =
      (cj_cache_folder){path.data, own.max_bytes ? own.max_bytes : CUDAJIT_CACHE_DEFAULT_BYTES,
                        own.flags & CUDAJIT_CACHE_SHARED};
  cj_handle directory;
  int failure = cj_cache_open_folder(&made->folder, false, &directory);
  cudajit_error *error = failure == EPERM ? folder_error(&made->folder, EPERM) : NULL;
  cj_file_close(directory);
  if (error) cudajit_cache_release(made);
  else *cache = made;
  return error;
}

static outcome fetch(cudajit_cache *cache, const char *key, cj_buffer *bytes) {
  if (cache->desc.get) {
    bytes->data = cache->desc.get(cache->desc.context, key, &bytes->size);
    return bytes->data ? HIT : ABSENT;
  }
  int failure = cj_store_read(&cache->folder, key, bytes);
  if (!failure || failure == ENOENT) return failure ? ABSENT : HIT;
  atomic_store(&cache->last_errno, failure);
  return UNAVAILABLE;
}

static outcome look(cudajit_cache *cache, const char *key, const cj_cache_request *request,
                    cudajit_program **program) {
  cj_buffer bytes = {0};
  cj_entry entry;
  outcome found = fetch(cache, key, &bytes);
  if (found == HIT && !cj_entry_read(bytes.data, bytes.size, &request->key, &entry))
    found = DAMAGED;
  if (found == HIT && request->still_holds &&
      !request->still_holds(request->context, entry.note, entry.note_size))
    found = OUTDATED;
  if (found == HIT) {
    cudajit_error_free(cudajit_program_restore(entry.program, entry.program_size, program));
    if (!*program) found = DAMAGED;
  }
  cj_buffer_free(&bytes);
  return found;
}

static void store(cudajit_cache *cache, const char *key, const cj_digest *digest,
                  const cj_buffer *note, const cudajit_program *program) {
  if (cache->desc.get && !cache->desc.put) return;
  cj_entry entry = {.note = note->data, .note_size = note->size};
  entry.program = cudajit_program_save(program, &entry.program_size);
  cj_buffer bytes = {0};
  cj_entry_write(&bytes, digest, entry);
  uint64_t evicted = 0;
  int failure = ENOMEM;
  if (!bytes.failed && cache->desc.get)
    failure = cache->desc.put(cache->desc.context, key, bytes.data, bytes.size) ? 0 : EIO;
  else if (!bytes.failed) failure = cj_store_write(&cache->folder, key, &bytes, &evicted);
  cj_buffer_free(&bytes);
  if (failure) atomic_store(&cache->last_errno, failure);
  cache->counts[failure ? NOT_STORED : STORED]++;
  cache->counts[EVICTED] += evicted;
}

static void spell(const cj_digest *digest, char key[CJ_KEY_LENGTH + 1]) {
  for (size_t i = 0; i < sizeof digest->bytes; i++)
    snprintf(key + 2 * i, 3, "%02x", digest->bytes[i]);
}

bool cj_cache_read_aside(const cudajit_cache *cache, const cj_digest *digest, cj_buffer *bytes) {
  char key[CJ_KEY_LENGTH + 1];
  spell(digest, key);
  cj_entry entry;
  if (cj_store_read(&cache->folder, key, bytes) ||
      !cj_entry_read(bytes->data, bytes->size, digest, &entry))
    return false;
  memmove(bytes->data, entry.note, entry.note_size);
  bytes->size = entry.note_size;
  return true;
}

void cj_cache_write_aside(const cudajit_cache *cache, const cj_digest *digest,
                          const cj_buffer *bytes) {
  // One large header must not push the programs out of a small cache.
  if (bytes->size > cache->folder.max_bytes / 8) return;
  char key[CJ_KEY_LENGTH + 1];
  spell(digest, key);
  cj_buffer whole = {0};
  cj_entry_write(&whole, digest, (cj_entry){.note = bytes->data, .note_size = bytes->size});
  uint64_t evicted;
  if (!whole.failed) cj_store_write(&cache->folder, key, &whole, &evicted);
  cj_buffer_free(&whole);
}

cudajit_error *cj_cache_get_or_make(cudajit_cache *cache, const cj_cache_request *request,
                                    cudajit_program **program) {
  char key[CJ_KEY_LENGTH + 1];
  spell(&request->key, key);
  outcome found = look(cache, key, request, program);
  cudajit_error *error = NULL;
  if (found != HIT) {
    cj_claim claim = cj_claim_take(&cache->folder, key, request->cancel);
    // We look again, because another holder of the claim may have made the entry. A store that the
    // host supplies is asked again only if we had to wait.
    if (!cache->desc.get || !claim.in_process) found = look(cache, key, request, program);
    cj_buffer note = {0};
    if (found != HIT) error = request->make(request->context, &note, program);
    if (found != HIT && !error && !note.failed) store(cache, key, &request->key, &note, *program);
    cj_buffer_free(&note);
    cj_claim_give(&claim);
  }
  cache->counts[found]++;
  return error;
}

cudajit_error *cudajit_cache_statistics(const cudajit_cache *cache, cudajit_cache_stats *stats) {
  CJ_REQUIRE(cache);
  CJ_REQUIRE(stats);
  size_t size = stats->struct_size ? stats->struct_size : FIRST_STATS_SIZE;
  if (size < FIRST_STATS_SIZE)
    return cj_error(CUDAJIT_ERROR_INVALID_ARGUMENT,
                    "struct_size is %zu; set it to sizeof(cudajit_cache_stats)", size);
  const _Atomic uint64_t *counts = cache->counts;
  cudajit_cache_stats all = {
      stats->struct_size,  counts[HIT],    counts[ABSENT],     counts[OUTDATED], counts[DAMAGED],
      counts[UNAVAILABLE], counts[STORED], counts[NOT_STORED], counts[EVICTED],  cache->last_errno};
  all.misses += all.outdated + all.damaged + all.unavailable;
  memcpy(stats, &all, size < sizeof all ? size : sizeof all);
  return NULL;
}

const char *cudajit_cache_folder(const cudajit_cache *cache) {
  return cache && cache->folder.path ? cache->folder.path : "";
}

cudajit_error *cudajit_cache_trim(cudajit_cache *cache, uint64_t max_bytes, uint64_t *entries,
                                  uint64_t *bytes) {
  if (entries) *entries = 0;
  if (bytes) *bytes = 0;
  CJ_REQUIRE(cache);
  cj_handle directory;
  int failure = cj_cache_open_folder(&cache->folder, false, &directory);
  if (failure)
    return failure == ENOENT || !cache->folder.path ? NULL : folder_error(&cache->folder, failure);
  cj_usage left;
  failure = cj_usage_trim(directory, max_bytes, &left);
  cj_file_close(directory);
  cache->counts[EVICTED] += left.evicted;
  if (failure) return folder_error(&cache->folder, failure);
  if (entries) *entries = left.entries;
  if (bytes) *bytes = left.bytes;
  return NULL;
}

void cudajit_cache_release(cudajit_cache *cache) {
  if (cache) free(cache->folder.path);
  free(cache);
}
