// Keeps programs by key. Whatever goes wrong in it is counted, and is then a miss.
#ifndef CJ_CACHE_H
#define CJ_CACHE_H

#include "base/buffer.h"
#include "base/digest.h"
#include "cudajit.h"

typedef struct {
  cj_digest key;
  void *context;
  // The note is what `make` left with the program: what it rests on beyond the key. NULL: nothing.
  bool (*still_holds)(void *context, const char *note, size_t size);
  // Sets note->failed for a program that must not be kept.
  cudajit_error *(*make)(void *context, cj_buffer *note, cudajit_program **program);
  const cudajit_cancel *cancel;
} cj_cache_request;

cudajit_error *cj_cache_get_or_make(cudajit_cache *cache, const cj_cache_request *request,
                                    cudajit_program **program);

#endif
