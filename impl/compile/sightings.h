// Remembers how recent sources began. Compiles with the same settings and the same first #include
// share one note on the shelf. A note only advises: a wrong or lost one costs time and nothing
// else.
#ifndef CJ_SIGHTINGS_H
#define CJ_SIGHTINGS_H

#include "compile/shelf.h"
#include "compile/top.h"

typedef struct {
  uint64_t key;   // the start of a key from cj_top_keys
  uint64_t stale; // how often its preamble has been out of date since it was last of use
  uint64_t waits; // how often this top must come again before a preamble is worth making
} cj_sighting;

typedef struct {
  cj_digest key;
  const cj_disk *disk;
  cj_buffer sightings; // the newest is last
  cj_buffer words;     // those of all preambles that were made for this note
  bool is_new, changed;
} cj_note;

// The caller sets the first two fields and zeroes the rest.
void cj_note_open(cj_note *note);
// Stores the note if it has changed, and frees it.
void cj_note_close(cj_note *note);

// Returns NULL if the note does not have the key. A later addition moves the sighting.
cj_sighting *cj_note_find(const cj_note *note, const cj_digest *key);
// Does nothing if the note has the key.
void cj_note_add(cj_note *note, const cj_digest *key, uint64_t waits);

cj_words cj_note_words(const cj_note *note);
void cj_note_add_words(cj_note *note, cj_words words);

#endif
