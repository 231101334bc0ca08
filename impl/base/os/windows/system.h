// What the files of this folder share: Windows's header, and the conversions between its text,
// handles and errors and ours.
#ifndef CJ_OS_SYSTEM_H
#define CJ_OS_SYSTEM_H

#include "base/os/file.h"

#include <errno.h>
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

// Windows promises that a handle has only 32 significant bits. CJ_NO_FILE is INVALID_HANDLE_VALUE.
static inline HANDLE cj_native(cj_handle handle) { return LongToHandle(handle); }
static inline cj_handle cj_portable(HANDLE handle) { return HandleToLong(handle); }

// Returns the errno value that is closest to GetLastError's.
int cj_last_errno(void);
// Returns the system's message for GetLastError. It lasts until this thread's next call.
const char *cj_last_message(void);

// These return text from malloc. On failure they return NULL, and GetLastError says why.
wchar_t *cj_widen(const char *text);
char *cj_narrow(const wchar_t *text);
// The result is absolute, and has the prefix that lifts the limit on its length if it needs that.
wchar_t *cj_widen_path(const char *path);
// The path of an open file with all links followed, and with that prefix.
wchar_t *cj_path_of(HANDLE file);

enum { CJ_SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };
// Opens a file or a folder in a way that lets others read, write and delete it.
HANDLE cj_open_shared(const char *path, DWORD access, DWORD disposition, DWORD flags);

// Returns the module that holds this address, or NULL.
HMODULE cj_module_at(const void *address);
wchar_t *cj_module_path(HMODULE module);

#endif
