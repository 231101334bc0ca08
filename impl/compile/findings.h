// Collects what the bridge reports, and turns it into a program or an error.
#ifndef CJ_FINDINGS_H
#define CJ_FINDINGS_H

#include "compile/files.h"
#include "target/target.h"

// A header that was parsed, as cj_bridge_host describes it.
typedef struct {
  size_t offset, size;
} cj_inclusion;

typedef struct {
  cj_files files;
  cj_target target;
  cj_abi abi;
  bool strip;
  // Jitify 2 learns which headers a source uses from a warning in each, so none may be left out.
  bool long_log;
  cj_buffer *hints; // if this is set, each new hint is appended to it
  cj_buffer *words; // if this is set, the hash of each word that the bridge reports is appended
  cj_buffer *inclusions; // if this is set, a cj_inclusion is appended for each header
  // If this is not 0, the reading is cancelled once it has met more text of headers than this.
  uint64_t most_header_bytes;
  uint64_t header_bytes;
  cj_buffer records; // the program's saved form so far
  // These two are kept apart from the records, because a stripped program drops them.
  cj_buffer diagnostics;
  cj_buffer log;
  bool log_full;
  bool has_error;
  bool has_output;
  bool took_shortcut, saw_the_time;
} cj_findings;

// The caller sets the fields up to `most_header_bytes`, and zeroes the rest. Records that are
// written after this call become part of the program.
void cj_findings_begin(cj_findings *findings);
// Returns a job that reports to the findings. The caller fills in its lowering.
cj_bridge_job cj_findings_job(cj_findings *findings);
// Takes what the bridge returned, makes the program or the error, and frees the findings.
cudajit_error *cj_findings_end(cj_findings *findings, int failure, cudajit_program **program);

// For a precompiled header, call this instead of cj_findings_begin and cj_findings_end. It returns
// whether a header was made, and leaves the header in `records`. The caller frees all three
// buffers.
bool cj_findings_end_header(cj_findings *findings);

// Whether the reading was cancelled because of `most_header_bytes`.
bool cj_findings_gave_way(const cj_findings *findings);
// Appends a hint unless it is there already.
void cj_add_hint(cj_buffer *hints, uint64_t hint);

// Turns what a bridge function returned into an error, or NULL.
cudajit_error *cj_bridge_error(int failure);

static inline cj_bridge_strings cj_strings_view(const cj_strings *strings) {
  return (cj_bridge_strings){cj_strings_items(strings), strings->count};
}

#endif
