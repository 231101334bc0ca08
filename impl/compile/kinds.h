// How the rules of a compile differ for each kind of target.
#ifndef CJ_KINDS_H
#define CJ_KINDS_H

#include "bridge/bridge.h"
#include "compile/options.h"

typedef struct {
  const char *macro; // a macro that is defined for kernels; may be NULL
  bool takes_plain_code, takes_check;
  bool makes_source; // the program is source text, which the device compiles for itself
  // Returns an error if this build or this target cannot take a source in the chosen language.
  cudajit_error *(*refuse)(cj_target target, const cj_options *options);
  // Adds Clang's flags for debug information and for the PTX version of a kernel.
  void (*add_flags)(cj_target target, const cj_options *options, cj_strings *flags);
  cj_bridge_lowering (*lowering)(const cj_options *options);
} cj_kind_rules;

const cj_kind_rules *cj_rules_for(cj_target target);

#endif
