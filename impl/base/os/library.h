// Shared libraries, which are loaded at run time and never unloaded.
#ifndef CJ_OS_LIBRARY_H
#define CJ_OS_LIBRARY_H

#include <stdbool.h>
#include <stddef.h>

// A fully static program cannot load libraries, because that would bring in a second C library that
// was never initialised.
bool cj_can_load_libraries(void);

// Returns NULL on failure, and then sets `why` to a message that lasts until this thread's next
// load.
void *cj_library_open(const char *path, const char **why);
// Loads a library from its bytes, in a way that lets a debugger read it. Returns NULL on failure.
void *cj_library_open_bytes(const char *label, const void *bytes, size_t size);

// Stores the symbol's address, or NULL, in the function or data pointer at `pointer`. Returns
// whether the library has the symbol.
bool cj_library_bind(void *library, const char *symbol, void *pointer);

#endif
