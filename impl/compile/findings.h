// Collects what the bridge reports, and makes a program or an error of it.
#ifndef CJ_FINDINGS_H
#define CJ_FINDINGS_H

#include "compile/files.h"
#include "target/target.h"

#include <stdatomic.h>

struct cudajit_cancel {
  atomic_bool requested;
};

typedef struct {
  cj_files files;
  cj_buffer records; // the program's saved form so far
  // Apart from the records, for a stripped program drops them.
  cj_buffer diagnostics;
  cj_buffer log;
  bool log_full;
  bool has_error;
  bool has_output;
} cj_findings;

// `files` must be set up, and the rest zero.
cj_bridge_host cj_findings_begin(cj_findings *findings, cj_target target);
cudajit_error *cj_findings_end(cj_findings *findings, bool strip, cudajit_program **program);
void cj_findings_free(cj_findings *findings);

#endif
