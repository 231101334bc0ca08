#include "use.h"

// NOLINTBEGIN(misc-use-internal-linkage)
int plugin_run(void) { return use_cudajit(); }

// Each copy of the archive has its own.
const void *plugin_archive(void) { return cudajit_option_at(0); }
// NOLINTEND(misc-use-internal-linkage)
