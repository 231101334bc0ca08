#include "compile/preamble.h"

#include "base/os/thread.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT = 16, MOST_KEPT_BYTES = 256 << 20 };

// The most recently used preamble comes first. The list holds a reference to each.
static cj_preamble *kept;
static cj_lock lock;

static void free_buffers(cj_preamble *preamble) {
  cj_buffer_free(&preamble->key);
  cj_buffer_free(&preamble->trail);
  cj_buffer_free(&preamble->header);
  cj_buffer_free(&preamble->diagnostics);
  cj_buffer_free(&preamble->log);
}

// The caller of these two functions must hold the lock.
static void drop(cj_preamble *preamble) {
  if (--preamble->references) return;
  free_buffers(preamble);
  free(preamble);
}

static cj_preamble *take_out(const cj_buffer *key) {
  for (cj_preamble **link = &kept; *link; link = &(*link)->next) {
    cj_preamble *found = *link;
    if (found->key.size != key->size || memcmp(found->key.data, key->data, key->size) != 0)
      continue;
    *link = found->next;
    return found;
  }
  return NULL;
}

cj_preamble *cj_preamble_find(const cj_buffer *key, cj_files *files) {
  cj_lock_take(&lock);
  cj_preamble *found = take_out(key);
  if (found) {
    found->next = kept;
    found->references++;
    kept = found;
  }
  cj_lock_give(&lock);
  if (!found || cj_files_retrace(files, found->trail.data, found->trail.size)) return found;
  cj_preamble_release(found);
  return NULL;
}

cj_preamble *cj_preamble_keep(cj_preamble *made) {
  bool whole = !made->key.failed && !made->trail.failed && !made->header.failed &&
               !made->diagnostics.failed && !made->log.failed;
  cj_preamble *added = whole ? malloc(sizeof *added) : NULL;
  if (!added) {
    free_buffers(made);
    return NULL;
  }
  *added = *made;
  added->references = 2;
  cj_lock_take(&lock);
  cj_preamble *stale = take_out(&added->key);
  if (stale) drop(stale);
  added->next = kept;
  kept = added;
  size_t count = 0;
  size_t bytes = 0;
  for (cj_preamble **link = &kept; *link;) {
    cj_preamble *each = *link;
    bytes += each->header.size;
    if (++count <= MOST_KEPT && bytes <= MOST_KEPT_BYTES) {
      link = &each->next;
    } else {
      *link = each->next;
      drop(each);
    }
  }
  cj_lock_give(&lock);
  return added;
}

void cj_preamble_release(cj_preamble *preamble) {
  if (!preamble) return;
  cj_lock_take(&lock);
  drop(preamble);
  cj_lock_give(&lock);
}

void cj_preamble_forget_all(void) { kept = NULL; }
