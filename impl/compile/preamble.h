// Implements --pch: the directives at the top of a source are precompiled and kept in this
// process's memory.
#ifndef CJ_PREAMBLE_H
#define CJ_PREAMBLE_H

#include "compile/files.h"

typedef struct cj_preamble cj_preamble;
struct cj_preamble {
  cj_buffer key;   // the text, and all the settings that affect it
  cj_buffer trail; // see cj_files
  cj_buffer header;
  cj_buffer diagnostics, log;

  cj_preamble *next;
  size_t references;
};

// Returns a preamble with that key whose files still have the same contents, or NULL.
cj_preamble *cj_preamble_find(const cj_buffer *key, cj_files *files);
// Takes over the buffers of `made`, even if it runs out of memory and returns NULL.
cj_preamble *cj_preamble_keep(cj_preamble *made);
void cj_preamble_release(cj_preamble *preamble);

// Empties the list in a forked helper. It frees nothing, because the helper may have dropped the
// memory.
void cj_preamble_forget_all(void);

#endif
