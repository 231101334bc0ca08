// Decides which language a source is in.
#ifndef CJ_LANGUAGE_H
#define CJ_LANGUAGE_H

#include "compile/options.h"
#include "target/target.h"

// Sets the language in the options, and refuses the options and targets that do not go with it.
cudajit_error *cj_choose_language(const cudajit_compile_desc *desc, cj_target target,
                                  cj_options *options);

#endif
