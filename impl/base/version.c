#include "cudajit.h"

const char *cudajit_version(void) { return CUDAJIT_VERSION; }

void CUDAJIT_RELEASE_SYMBOL(void) {}
