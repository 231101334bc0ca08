// Decides when the top of a source is precompiled, and finds a preamble that fits a compile.
//
// Making a preamble costs more than parsing the same text, so we make one when a top comes for the
// second time, or later if a shorter preamble already serves it. In two cases we make one at once:
// the option --pch, and large headers that a disk cache has not seen, since the next compile may be
// in another process.
#ifndef CJ_REUSE_H
#define CJ_REUSE_H

#include "compile/findings.h"
#include "compile/preamble.h"
#include "compile/sightings.h"

typedef struct {
  cj_top top;
  cj_digest *keys; // for each cut; NULL if this compile reuses nothing
  cj_digest settings;
  cj_note note;
  size_t last_include; // the cut that is made at once
  bool at_once;

  // cj_reuse_choose sets the rest. `item` is NULL if it found nothing.
  cj_shelved *item;
  cj_preamble preamble;
  size_t cut;
  cj_buffer rest, anchors;
  cj_buffer inclusions; // the reading fills this in
} cj_reuse;

// `reuse` must be zeroed. Without memory, nothing is reused.
void cj_reuse_begin(cj_reuse *reuse, const cj_attempt *attempt);
void cj_reuse_end(cj_reuse *reuse);

// Prepares the findings of a reading for the longest preamble that fits, which it may make now. It
// adds to the attempt's hints those without which the top does not compile.
void cj_reuse_choose(cj_reuse *reuse, cj_attempt *attempt, cj_findings *findings);
// Adds what the bridge must know of that preamble.
void cj_reuse_describe(const cj_reuse *reuse, cj_strings *flags, cj_bridge_top *top);
// Call this after a successful compile, to note the tops that would have saved work.
void cj_reuse_remember(cj_reuse *reuse);

#endif
