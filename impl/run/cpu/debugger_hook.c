// A tiny shared library with the two symbols through which gdb learns of code that is generated at
// run time. gdb needs them to be global, and in the archive they would clash with those of a host's
// own JIT.
#include "run/cpu/debugger.h"

// NOLINTBEGIN(bugprone-reserved-identifier,misc-use-internal-linkage)
__attribute__((visibility("protected"))) cj_debugger_list __jit_debug_descriptor = {.version = 1};

__attribute__((visibility("protected"))) void __jit_debug_register_code(void) {}
// NOLINTEND(bugprone-reserved-identifier,misc-use-internal-linkage)
