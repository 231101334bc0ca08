// Programs from before --host-abi do not record which of their types another ABI lays out
// otherwise. For the built-in types, we can still tell from the spelling.
#ifndef CJ_SPELLED_LAYOUTS_H
#define CJ_SPELLED_LAYOUTS_H

#include "program/program.h"

// Returns the type of a parameter or global that is made of `long` or `wchar_t`, or NULL.
const char *cj_type_that_differs_on_windows(const cudajit_program *program);

#endif
