#include "base/os/windows/system.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

int cj_last_errno(void) {
  switch (GetLastError()) {
  case ERROR_FILE_NOT_FOUND:
  case ERROR_PATH_NOT_FOUND:
  case ERROR_INVALID_NAME:
  case ERROR_INVALID_DRIVE:
  case ERROR_BAD_PATHNAME:
  case ERROR_BAD_NETPATH:
  case ERROR_BAD_NET_NAME:
  case ERROR_NOT_READY:
  case ERROR_NO_UNICODE_TRANSLATION:
    return ENOENT;
  case ERROR_ACCESS_DENIED:
  case ERROR_SHARING_VIOLATION:
  case ERROR_DELETE_PENDING:
    return EACCES;
  case ERROR_NOT_ENOUGH_MEMORY:
  case ERROR_OUTOFMEMORY:
  case ERROR_COMMITMENT_LIMIT:
  case ERROR_NO_SYSTEM_RESOURCES:
    return ENOMEM;
  case ERROR_FILE_EXISTS:
  case ERROR_ALREADY_EXISTS:
    return EEXIST;
  case ERROR_DISK_FULL:
  case ERROR_HANDLE_DISK_FULL:
    return ENOSPC;
  case ERROR_BROKEN_PIPE:
  case ERROR_NO_DATA:
  case ERROR_PIPE_NOT_CONNECTED:
    return EPIPE;
  case ERROR_WRITE_PROTECT:
    return EROFS;
  case ERROR_LOCK_VIOLATION:
    return EAGAIN;
  case ERROR_DIRECTORY:
    return ENOTDIR;
  case ERROR_DIR_NOT_EMPTY:
    return ENOTEMPTY;
  case ERROR_FILENAME_EXCED_RANGE:
    return ENAMETOOLONG;
  case ERROR_CANT_RESOLVE_FILENAME:
    return ELOOP;
  default:
    return EIO;
  }
}

const char *cj_last_message(void) {
  enum { LENGTH = 200 };
  static _Thread_local char message[3 * LENGTH];
  wchar_t wide[LENGTH];
  DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL,
                                GetLastError(), 0, wide, LENGTH, NULL);
  while (length && wcschr(L".\r\n ", wide[length - 1])) length--;
  int size = WideCharToMultiByte(CP_UTF8, 0, wide, (int)length, message, sizeof message - 1, 0, 0);
  message[size] = '\0';
  return size ? message : "an unknown error";
}

static void *allocate(size_t count, size_t size) {
  void *memory = count ? calloc(count, size) : NULL;
  if (count && !memory) SetLastError(ERROR_NOT_ENOUGH_MEMORY);
  return memory;
}

wchar_t *cj_widen(const char *text) {
  int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0);
  wchar_t *wide = allocate((size_t)count, sizeof *wide);
  if (wide) MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
  return wide;
}

char *cj_narrow(const wchar_t *text) {
  int count = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
  char *narrow = allocate((size_t)count, 1);
  if (narrow) WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, count, NULL, NULL);
  return narrow;
}

// No path is longer than this. Room for all of it also serves a working folder that changes.
enum { LONGEST_PATH = 32768 };

static wchar_t *keep_if_whole(wchar_t *path, DWORD length) {
  if (length && length < LONGEST_PATH) return path;
  DWORD cause = length ? ERROR_FILENAME_EXCED_RANGE : GetLastError();
  free(path);
  SetLastError(cause);
  return NULL;
}

wchar_t *cj_widen_path(const char *path) {
  // A folder's path must leave room for a short name.
  enum { LONGEST_PLAIN = MAX_PATH - 13, PREFIX_ROOM = 8 };
  wchar_t *given = cj_widen(path);
  wchar_t *full = given ? allocate(LONGEST_PATH + PREFIX_ROOM, sizeof *full) : NULL;
  DWORD length = full ? GetFullPathNameW(given, LONGEST_PATH, full, NULL) : 0;
  free(given);
  if (!(full = keep_if_whole(full, length))) return NULL;
  bool is_share = full[0] == '\\' && full[1] == '\\';
  if (length <= LONGEST_PLAIN || (is_share && wcschr(L"?.", full[2]) && full[3] == '\\'))
    return full;
  const wchar_t *prefix = is_share ? L"\\\\?\\UNC" : L"\\\\?\\";
  wmemmove(full + wcslen(prefix), full + is_share, length + 1 - is_share);
  return wmemcpy(full, prefix, wcslen(prefix));
}

wchar_t *cj_path_of(HANDLE file) {
  wchar_t *path = allocate(LONGEST_PATH, sizeof *path);
  return keep_if_whole(path, path ? GetFinalPathNameByHandleW(file, path, LONGEST_PATH, 0) : 0);
}

HANDLE cj_open_shared(const char *path, DWORD access, DWORD disposition, DWORD flags) {
  wchar_t *wide = cj_widen_path(path);
  if (!wide) return INVALID_HANDLE_VALUE;
  HANDLE file = CreateFileW(wide, access, CJ_SHARE_ALL, NULL, disposition,
                            flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
  DWORD cause = GetLastError();
  free(wide);
  SetLastError(cause);
  return file;
}

HMODULE cj_module_at(const void *address) {
  HMODULE module = NULL;
  GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                         GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                     address, &module);
  return module;
}

wchar_t *cj_module_path(HMODULE module) {
  wchar_t *path = allocate(LONGEST_PATH, sizeof *path);
  return keep_if_whole(path, path ? GetModuleFileNameW(module, path, LONGEST_PATH) : 0);
}
