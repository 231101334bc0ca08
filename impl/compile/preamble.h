// For --pch: the directives at the top of a source, precompiled and kept in this process's memory.
#ifndef CJ_PREAMBLE_H
#define CJ_PREAMBLE_H

#include "compile/files.h"

typedef struct cj_preamble cj_preamble;
struct cj_preamble {
  cj_buffer key;   // the text, and all settings that bear on it
  cj_buffer trail; // see cj_files
  cj_buffer header;
  cj_buffer diagnostics, log;

  cj_preamble *next;
  size_t references;
};

// One that was made with that key from files that still have the same contents, or NULL.
cj_preamble *cj_preamble_find(const cj_buffer *key, cj_files *files);
// Takes over the buffers of `made`, even when it gives NULL for want of memory.
cj_preamble *cj_preamble_keep(cj_preamble *made);
void cj_preamble_release(cj_preamble *preamble);

// For a forked helper. It frees nothing, as their memory may be gone.
void cj_preamble_forget_all(void);

#endif
