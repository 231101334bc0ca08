// An entry's bytes: a magic word, the key, the note's size, the note, a saved program, a checksum.
// The key includes our build id, so no other release reads an entry and the format needs no
// version.
#ifndef CJ_ENTRY_H
#define CJ_ENTRY_H

#include "base/buffer.h"
#include "base/digest.h"

typedef struct {
  const char *note, *program;
  size_t note_size, program_size;
} cj_entry;

void cj_entry_write(cj_buffer *bytes, const cj_digest *key, cj_entry entry);
// Returns false if the entry is damaged or belongs to another key. `entry` points into `bytes`.
bool cj_entry_read(const char *bytes, size_t size, const cj_digest *key, cj_entry *entry);

#endif
