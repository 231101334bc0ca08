// Stores programs by key. Any failure in the cache is counted, and then treated as a miss.
#ifndef CJ_CACHE_H
#define CJ_CACHE_H

#include "base/buffer.h"
#include "base/digest.h"
#include "cudajit.h"

typedef struct {
  cj_digest key;
  void *context;
  // Checks the note that `make` stored with the program, which lists what the program depends on
  // besides the key. If this is NULL, every entry is valid.
  bool (*still_holds)(void *context, const char *note, size_t size);
  // Makes the program. It sets note->failed if the program must not be stored.
  cudajit_error *(*make)(void *context, cj_buffer *note, cudajit_program **program);
  const cudajit_cancel *cancel;
} cj_cache_request;

cudajit_error *cj_cache_get_or_make(cudajit_cache *cache, const cj_cache_request *request,
                                    cudajit_program **program);

// These two keep other things than programs in the cache's folder. They never call the host's
// callbacks, and change no count.
bool cj_cache_read_aside(const cudajit_cache *cache, const cj_digest *key, cj_buffer *bytes);
void cj_cache_write_aside(const cudajit_cache *cache, const cj_digest *key, const cj_buffer *bytes);

#endif
