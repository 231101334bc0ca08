// A preamble is a precompiled header for the top of a source, with all that a later compile needs
// in order to use it. One block of bytes holds it, so that it can go on the shelf.
#ifndef CJ_PREAMBLE_H
#define CJ_PREAMBLE_H

#include "compile/attempt.h"
#include "compile/top.h"

typedef enum {
  CJ_PART_WORDS,   // see cj_words
  CJ_PART_ANCHORS, // see cj_top_anchors
  CJ_PART_HINTS,   // what Clang reported while it read the top
  CJ_PART_TRAIL,   // see cj_files
  CJ_PART_DIAGNOSTICS,
  CJ_PART_LOG,
  CJ_PART_HEADER, // empty if the top cannot be precompiled
  CJ_PARTS
} cj_part;

typedef struct {
  cj_digest key; // what cj_top_keys gives for this preamble's own words
  cj_digest place;
  cj_words words;
  cj_buffer parts[CJ_PARTS]; // these point into the block
} cj_preamble;

// Precompiles the top up to a cut, with the attempt's hints. `block` is marked as failed if the
// outcome says nothing about the top, as after a cancel.
void cj_preamble_make(const cj_attempt *attempt, const cj_top *top, size_t cut,
                      const cj_digest *settings, cj_buffer *block);
// Returns false if the block is not a preamble.
bool cj_preamble_read(const cj_buffer *block, cj_preamble *preamble);

#endif
