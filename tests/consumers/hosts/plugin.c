#include "use.h"

// NOLINTBEGIN(misc-use-internal-linkage)
int plugin_run(void) { return use_cudajit(); }

// Returns an address that differs between copies of the archive.
const void *plugin_archive(void) { return cudajit_option_at(0); }
// NOLINTEND(misc-use-internal-linkage)
