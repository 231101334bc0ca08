// The release's version, as a string and as the symbol that cudajit.h checks at link time.
#include "cudajit.h"

const char *cudajit_version(void) { return CUDAJIT_VERSION; }

void CUDAJIT_RELEASE_SYMBOL(void) {}
