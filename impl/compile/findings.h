// Collects what the bridge reports, and makes a program or an error of it.
#ifndef CJ_FINDINGS_H
#define CJ_FINDINGS_H

#include "compile/files.h"
#include "target/target.h"

typedef struct {
  cj_files files;
  cj_target target;
  bool strip;
  cj_buffer records; // the program's saved form so far
  // Apart from the records, for a stripped program drops them.
  cj_buffer diagnostics;
  cj_buffer log;
  bool log_full;
  bool has_error;
  bool has_output;
  bool took_shortcut, saw_the_time;
} cj_findings;

// The first three fields must be set, and the rest zero. Completes the job, runs it, and frees the
// findings. Records written after cj_findings_begin become part of the program.
void cj_findings_begin(cj_findings *findings);
cudajit_error *cj_findings_run(cj_findings *findings, cj_bridge_job job, cudajit_program **program);

// For a job that makes a precompiled header, which is left in `records`. The caller frees that
// buffer, the diagnostics and the log.
bool cj_findings_precompile(cj_findings *findings, cj_bridge_job job);

#endif
