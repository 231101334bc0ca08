#include "entry/cached_compile.h"

#include "cache/cache.h"

extern const char cj_build_id[];

typedef struct {
  cj_attempt *attempt;
  cj_compiler *compile;
} order;

static void add_list(cj_hasher *hasher, const char *const *items, size_t count) {
  for (size_t i = 0; i < count; i++) cj_hasher_add_text(hasher, items[i]);
  cj_hasher_add(hasher, &count, sizeof count);
}

// The trail would also detect a change to the headers that are supplied in memory. We put them in
// the key so that each set of them gets an entry of its own.
static cj_digest key_of(const cj_attempt *attempt) {
  const cudajit_compile_desc *desc = attempt->desc;
  const cj_target *target = &attempt->target;
  const unsigned numbers[] = {target->sm,    (unsigned)target->variant,
                              target->ptx,   target->ptx_chosen,
                              target->level, target->kind};
  cj_hasher hasher;
  cj_hasher_start(&hasher);
  cj_hasher_add_text(&hasher, cj_build_id);
  cj_hasher_add(&hasher, numbers, sizeof numbers);
  cj_hasher_add_text(&hasher, desc->name);
  cj_hasher_add(&hasher, desc->source, desc->source_size);
  add_list(&hasher, desc->options, desc->option_count);
  add_list(&hasher, desc->name_expressions, desc->name_expression_count);
  for (size_t i = 0; i < desc->header_count; i++) {
    const cudajit_header *header = &desc->headers[i];
    cj_hasher_add_text(&hasher, header->name);
    if (header->size) cj_hasher_add(&hasher, header->text, header->size);
    else cj_hasher_add_text(&hasher, header->text);
  }
  cj_hasher_add(&hasher, &desc->header_count, sizeof desc->header_count);
  return cj_hasher_finish(&hasher);
}

static bool headers_are_the_same(void *context, const char *trail, size_t size) {
  cj_files files = cj_attempt_files(((order *)context)->attempt);
  bool same = cj_files_retrace(&files, trail, size);
  cj_files_forget(&files);
  return same;
}

// Only the build that made a precompiled header can read it.
static cj_digest for_this_build(const cj_digest *key) {
  cj_hasher hasher;
  cj_hasher_start(&hasher);
  cj_hasher_add_text(&hasher, cj_build_id);
  cj_hasher_add(&hasher, key, sizeof *key);
  return cj_hasher_finish(&hasher);
}

static bool read_header(void *cache, const cj_digest *key, cj_buffer *bytes) {
  const cj_digest own = for_this_build(key);
  return cj_cache_read_aside(cache, &own, bytes);
}

static void write_header(void *cache, const cj_digest *key, const cj_buffer *bytes) {
  const cj_digest own = for_this_build(key);
  cj_cache_write_aside(cache, &own, bytes);
}

static cudajit_error *make(void *context, cj_buffer *trail, cudajit_program **program) {
  cj_attempt *attempt = ((order *)context)->attempt;
  attempt->trail = trail;
  cudajit_cache *cache = attempt->desc->cache;
  const cj_disk disk = {cache, cudajit_cache_folder(cache), read_header, write_header};
  attempt->disk = *disk.name ? &disk : NULL;
  cudajit_error *error = ((order *)context)->compile(attempt, program);
  attempt->disk = NULL;
  trail->failed |= attempt->saw_the_time;
  return error;
}

cudajit_error *cj_compile_through_cache(cj_attempt *attempt, cj_compiler *compile,
                                        cudajit_program **program) {
  const cj_cache_request request = {key_of(attempt), &(order){attempt, compile},
                                    headers_are_the_same, make, attempt->desc->cancel};
  return cj_cache_get_or_make(attempt->desc->cache, &request, program);
}
