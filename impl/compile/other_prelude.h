// The prelude that the build precompiled follows this host's ABI. A compile for another ABI first
// precompiles its own in the same way, and reads it in place of a preamble.
#ifndef CJ_OTHER_PRELUDE_H
#define CJ_OTHER_PRELUDE_H

#include "compile/attempt.h"

// Fills in attempt->other_prelude, if the attempt needs one.
cudajit_error *cj_make_other_prelude(cj_attempt *attempt);

#endif
