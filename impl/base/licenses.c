// Embeds the licence notices that cudajit_licenses returns.
#include "base/os/platform.h"
#include "cudajit.h"

// The build gathers the notices into the file that CJ_NOTICES_FILE names.
CJ_INCLUDE_FILE(cj_notices, CJ_NOTICES_FILE);

const char *cudajit_licenses(void) { return cj_notices; }
