// One run of Clang over a source, with one set of options.
#ifndef CJ_ATTEMPT_H
#define CJ_ATTEMPT_H

#include "compile/files.h"
#include "compile/options.h"
#include "target/target.h"

typedef struct {
  const cudajit_compile_desc *desc;
  cj_options options;
  cj_target target;
  cj_buffer source;   // with what the options and name expressions add
  bool took_shortcut; // a result: some of the source or its headers was not looked at in full
  bool saw_the_time;  // likewise: it used __TIME__ or __DATE__
  cj_buffer *trail;   // these two are as in cj_files
  cj_ask_for_file *ask_for_file;
} cj_attempt;

cudajit_error *cj_read_compile_descriptor(const cudajit_compile_desc *given,
                                          cudajit_compile_desc *desc);

// compile.c: what follows from the options and the target; and the compile, past the cache.
cudajit_error *cj_attempt_prepare(cj_attempt *attempt);
cudajit_error *cj_compile_afresh(cj_attempt *attempt, cudajit_program **program);
void cj_attempt_free(cj_attempt *attempt);

// language.c: sets the language, and refuses the options and targets that do not go with it.
cudajit_error *cj_choose_language(const cudajit_compile_desc *desc, cj_target target,
                                  cj_options *options);

// cached.c
cudajit_error *cj_compile_through_cache(cj_attempt *attempt, cudajit_program **program);

cj_files cj_attempt_files(const cj_attempt *attempt);

cudajit_error *cj_attempt_run(cj_attempt *attempt, cudajit_program **program);

// Ends what prelude/default_device.h begins.
void cj_end_source(const cj_options *options, cj_buffer *source);

#endif
