// The Windows implementation of base/os/file.h.
#include "base/os/file.h"

#include "base/hash.h"
#include "base/os/windows/system.h"

#include <stdlib.h>
#include <string.h>

int cj_file_open(const char *path, cj_handle *file) {
  *file = cj_portable(cj_open_shared(path, GENERIC_READ, OPEN_EXISTING, 0));
  return *file == CJ_NO_FILE ? cj_last_errno() : 0;
}

static uint64_t join(DWORD high, DWORD low) { return (uint64_t)high << 32 | low; }

// A file that a cloud service keeps is a reparse point too, but it stands for no other name.
static bool is_link(HANDLE file, DWORD attributes) {
  FILE_ATTRIBUTE_TAG_INFO tag;
  return attributes & FILE_ATTRIBUTE_REPARSE_POINT &&
         GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
         IsReparseTagNameSurrogate(tag.ReparseTag);
}

int cj_file_describe(cj_handle file, cj_file_status *status) {
  *status = (cj_file_status){.kind = CJ_OTHER_FILE};
  if (GetFileType(cj_native(file)) != FILE_TYPE_DISK) return 0;
  BY_HANDLE_FILE_INFORMATION found;
  if (!GetFileInformationByHandle(cj_native(file), &found)) return cj_last_errno();
  if (!is_link(cj_native(file), found.dwFileAttributes))
    status->kind = found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? CJ_FOLDER : CJ_REGULAR_FILE;
  status->size = join(found.nFileSizeHigh, found.nFileSizeLow);
  status->device = found.dwVolumeSerialNumber;
  status->number = join(found.nFileIndexHigh, found.nFileIndexLow);
  FILETIME written = found.ftLastWriteTime;
  status->modified = 1e-7 * (double)join(written.dwHighDateTime, written.dwLowDateTime);

  // ReFS needs 128 bits to number its files, and some network drives give every file the number 0.
  // Two headers with one number would be taken for one file, so the path decides there.
  FILE_ID_INFO wide;
  bool is_unique =
      status->number && status->number != UINT64_MAX &&
      (!GetFileInformationByHandleEx(cj_native(file), FileIdInfo, &wide, sizeof wide) ||
       memcmp(wide.FileId.Identifier + 8, &(uint64_t){0}, 8) == 0);
  if (is_unique) return 0;
  wchar_t *path = cj_path_of(cj_native(file));
  if (!path) return cj_last_errno();
  status->number = cj_hash(path, wcslen(path) * sizeof *path);
  free(path);
  return 0;
}

static DWORD next_step(size_t left) {
  enum { MOST = 1 << 30 };
  return left < MOST ? (DWORD)left : MOST;
}

int cj_file_read(cj_handle file, void *bytes, size_t size) {
  DWORD count;
  for (size_t done = 0; done < size; done += count) {
    if (!ReadFile(cj_native(file), (char *)bytes + done, next_step(size - done), &count, NULL))
      return cj_last_errno();
    if (!count) return EIO;
  }
  return 0;
}

int cj_file_write(cj_handle file, const void *bytes, size_t size) {
  DWORD count;
  for (size_t done = 0; done < size; done += count)
    if (!WriteFile(cj_native(file), (const char *)bytes + done, next_step(size - done), &count, 0))
      return cj_last_errno();
  return 0;
}

int cj_file_rewind(cj_handle file) {
  return SetFilePointerEx(cj_native(file), (LARGE_INTEGER){0}, NULL, FILE_BEGIN) ? 0
                                                                                 : cj_last_errno();
}

// The file may be open only for reading, which does not allow this.
void cj_file_touch(cj_handle file) {
  wchar_t *path = cj_path_of(cj_native(file));
  if (!path) return;
  HANDLE again = CreateFileW(path, FILE_WRITE_ATTRIBUTES, CJ_SHARE_ALL, NULL, OPEN_EXISTING, 0, 0);
  FILETIME now;
  GetSystemTimePreciseAsFileTime(&now);
  if (again != INVALID_HANDLE_VALUE) SetFileTime(again, NULL, NULL, &now);
  cj_file_close(cj_portable(again));
  free(path);
}

// Windows would keep others from reading a locked byte, so we lock one far past the end.
int cj_file_try_lock(cj_handle file) {
  OVERLAPPED place = {.OffsetHigh = 1};
  return LockFileEx(cj_native(file), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0,
                    &place)
             ? 0
             : cj_last_errno();
}

int cj_file_close(cj_handle file) {
  return file == CJ_NO_FILE || CloseHandle(cj_native(file)) ? 0 : cj_last_errno();
}
