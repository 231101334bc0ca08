// Crashes in the processes that are our own: the command and the workers.
#ifndef CJ_OS_CRASH_H
#define CJ_OS_CRASH_H

#include "base/os/windows/system.h"

// Describes the exception that has this code. Returns NULL if the code is no exception's.
const char *cj_crash_name(DWORD code);
// From now on a crash calls `end`, which must end the process, and opens no dialog.
void cj_catch_crashes(void (*end)(DWORD code));

#endif
