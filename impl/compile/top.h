// The top of a source is what comes before its first kernel. It consists of pieces, which are
// directives and runs of code. A precompiled header replaces the pieces before a cut, and a cut is
// given as the number of those pieces.
//
// Two sources can share a header even if they differ in comments, in their names, or in macros that
// the header never looked at. Such a macro is called spare here. It stays with the rest of the
// source, whether a #define or a -D option defines it.
#ifndef CJ_TOP_H
#define CJ_TOP_H

#include "base/digest.h"
#include "bridge/bridge.h"
#include "compile/options.h"

// The sorted hashes of the identifiers that Clang met while it made a header.
typedef struct {
  const uint64_t *hashes;
  size_t count;
} cj_words;

typedef struct {
  const char *name, *text;
  const cj_options *options;
  cj_bridge_piece *pieces; // the caller frees them
  size_t count;
} cj_top;

// Returns 0 or an errno value. `size` leaves out what was appended to the user's text.
int cj_top_scan(cj_top *top, const cj_buffer *source, size_t size);

// Sets keys[cut], for each cut up to `last` that is allowed, to a digest of all that a header for
// that cut depends on, apart from the files that it reads.
void cj_top_keys(const cj_top *top, const cj_digest *settings, cj_words words, size_t last,
                 cj_digest *keys);
// A digest of the source's name and of the lines of the pieces, which diagnostics mention.
cj_digest cj_top_place(const cj_top *top, size_t cut);
// Appends an anchor for each piece that a header with these words holds.
void cj_top_anchors(const cj_top *top, size_t cut, cj_words words, cj_buffer *anchors);

// These two give what a header is made from: its text, and the macros that may turn out spare.
void cj_top_text(const cj_top *top, size_t cut, cj_buffer *text);
void cj_top_macros(const cj_top *top, size_t cut, cj_strings *names);

// These two give what is compiled after the header. The first replaces the header's pieces in a
// copy of the source with spaces, so that everything else keeps its place.
void cj_top_blank(const cj_top *top, size_t cut, cj_words words, char *copy);
void cj_top_add_spare_flags(const cj_top *top, cj_words words, cj_strings *flags);

// Sorts a buffer of hashes and drops the repeated ones.
void cj_words_sort(cj_buffer *hashes);

#endif
