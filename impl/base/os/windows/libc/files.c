// The functions of posix.h that take a path.
#include "base/os/windows/system.h"

static wchar_t *widen(const char *path) {
  wchar_t *wide = cj_widen_path(path);
  if (!wide) errno = cj_last_errno();
  return wide;
}

// The C library ends the process for a letter that it does not know. Its name for "e" is "N".
FILE *cj_fopen(const char *path, const char *mode) {
  wchar_t letters[8] = {(unsigned char)*mode, 'b'};
  if (strchr(mode, '+')) wcscat_s(letters, 8, L"+");
  if (strchr(mode, 'x')) wcscat_s(letters, 8, L"x");
  if (strchr(mode, 'e')) wcscat_s(letters, 8, L"N");
  wchar_t *wide = widen(path);
  FILE *file = wide ? _wfopen(wide, letters) : NULL;
  DWORD attributes = wide && !file ? GetFileAttributesW(wide) : 0;
  if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY)
    errno = EISDIR;
  free(wide);
  return file;
}

int cj_rename(const char *from, const char *to) {
  wchar_t *old = widen(from);
  wchar_t *new = old ? widen(to) : NULL;
  bool moved = new && MoveFileExW(old, new, MOVEFILE_REPLACE_EXISTING);
  if (!moved) errno = cj_last_errno();
  free(old);
  free(new);
  return moved ? 0 : -1;
}

static int with_path(int (*function)(const wchar_t *), const char *path) {
  wchar_t *wide = widen(path);
  int result = wide ? function(wide) : -1;
  free(wide);
  return result;
}

int cj_remove(const char *path) { return with_path(_wremove, path); }

int cj_rmdir(const char *path) { return with_path(_wrmdir, path); }

// For the root of a drive, the C library gives EACCES.
int cj_mkdir(const char *path) {
  int result = with_path(_wmkdir, path);
  int cause = errno;
  if (result) errno = cj_access_path(path, F_OK) ? cause : EEXIST;
  return result;
}

int cj_access_path(const char *path, int mode) {
  wchar_t *wide = widen(path);
  int result = wide ? _waccess(wide, mode & (R_OK | W_OK)) : -1;
  free(wide);
  return result;
}
