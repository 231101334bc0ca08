// Embeds the licence notices that cudajit_licenses returns.
#include "cudajit.h"

// The build gathers the notices into the file that CJ_NOTICES_FILE names.
__asm__(".section .rodata.cj_notices, \"a\"\n"
        "cj_notices:\n"
        ".incbin \"" CJ_NOTICES_FILE "\"\n"
        ".byte 0\n"
        ".previous");
extern const char cj_notices[] __attribute__((visibility("hidden")));

const char *cudajit_licenses(void) { return cj_notices; }
