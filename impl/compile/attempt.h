// Compiles one source with one set of options in this process.
#ifndef CJ_ATTEMPT_H
#define CJ_ATTEMPT_H

#include "compile/files.h"
#include "compile/options.h"
#include "compile/shelf.h"
#include "target/target.h"

// What makes a compile one for the host's side of a program. Only `cudajit cc` has this.
typedef struct {
  int (*compile)(const cj_bridge_job *job, const cj_bridge_source *source);
  cj_strings flags;
} cj_host_side;

typedef struct {
  const cudajit_compile_desc *desc;
  cj_options options;
  cj_target target;
  cj_buffer source; // the user's text, followed by what the options and name expressions add
  cj_buffer *trail; // these two are passed on to cj_files
  cj_ask_for_file *ask_for_file;
  const cj_disk *disk;           // where precompiled headers are stored; NULL if nowhere
  const cj_host_side *host_side; // NULL for a compile of kernels

  // The compile sets the rest.
  cj_buffer other_prelude; // see other_prelude.h
  cj_buffer hints;         // see cj_bridge_host.hint
  bool saw_the_time;       // the source used __TIME__ or __DATE__
} cj_attempt;

// Chooses the language and builds the source, once the first three fields are set.
cudajit_error *cj_attempt_prepare(cj_attempt *attempt);
cudajit_error *cj_compile_in_process(cj_attempt *attempt, cudajit_program **program);
void cj_attempt_free(cj_attempt *attempt);

cj_files cj_attempt_files(const cj_attempt *attempt);

#endif
