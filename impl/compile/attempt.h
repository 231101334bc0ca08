// One run of Clang over a source, with one set of options.
#ifndef CJ_ATTEMPT_H
#define CJ_ATTEMPT_H

#include "compile/options.h"
#include "target/target.h"

typedef struct {
  const cudajit_compile_desc *desc;
  cj_options options;
  cj_target target;
  cj_buffer source;   // with what the options and name expressions add
  bool took_shortcut; // a result: some of the source or its headers was not looked at in full
} cj_attempt;

cudajit_error *cj_attempt_run(cj_attempt *attempt, cudajit_program **program);

// Ends what prelude/default_device.h begins.
void cj_end_source(const cj_options *options, cj_buffer *source);

#endif
