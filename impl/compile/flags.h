// Turns options and a target into what the bridge takes.
#ifndef CJ_FLAGS_H
#define CJ_FLAGS_H

#include "bridge/bridge.h"
#include "compile/options.h"
#include "target/target.h"

// With --pch a source is compiled in two parts.
typedef enum { CJ_FOR_WHOLE, CJ_FOR_PREAMBLE, CJ_FOR_REST } cj_source_part;

void cj_clang_flags(const cj_options *options, cj_target target, cj_source_part part,
                    cj_strings *flags);
cj_bridge_lowering cj_lowering(const cj_options *options, cj_target target);

#endif
