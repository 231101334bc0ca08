// The Windows implementation of the folder functions of base/os/folder.h.
#include "base/os/folder.h"

#include "base/os/windows/system.h"

#include <aclapi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  TOKEN_USER token;
  BYTE room[SECURITY_MAX_SID_SIZE];
} user;

// Returns NULL on failure. The result points into `own`.
static PSID find_user(user *own) {
  DWORD size;
  return GetTokenInformation(GetCurrentThreadEffectiveToken(), TokenUser, own, sizeof *own, &size)
             ? own->token.User.Sid
             : NULL;
}

// The system and its administrators can change any file, as root can. The last two kinds stand for
// the owner.
static bool is_trusted(PSID who, PSID us) {
  static const WELL_KNOWN_SID_TYPE kinds[] = {WinLocalSystemSid, WinBuiltinAdministratorsSid,
                                              WinCreatorOwnerSid, WinCreatorOwnerRightsSid};
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    if (IsWellKnownSid(who, kinds[i])) return true;
  return EqualSid(who, us);
}

static bool lets_others_write(ACL *rules, PSID us) {
  const DWORD writing = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | WRITE_DAC |
                        WRITE_OWNER | GENERIC_WRITE | GENERIC_ALL;
  for (DWORD i = 0; i < rules->AceCount; i++) {
    ACCESS_ALLOWED_ACE *rule;
    if (!GetAce(rules, i, (void **)&rule)) return true;
    if (rule->Header.AceType == ACCESS_DENIED_ACE_TYPE || !(rule->Mask & writing)) continue;
    if (rule->Header.AceType != ACCESS_ALLOWED_ACE_TYPE || !is_trusted(&rule->SidStart, us))
      return true;
  }
  return false;
}

bool cj_file_is_only_ours(cj_handle file) {
  user own;
  PSID us = find_user(&own);
  PSID owner;
  ACL *rules;
  PSECURITY_DESCRIPTOR all;
  if (!us || GetSecurityInfo(cj_native(file), SE_FILE_OBJECT,
                             OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, NULL,
                             &rules, NULL, &all))
    return false;
  // A file without rules is open to everyone.
  bool only_ours = owner && is_trusted(owner, us) && rules && !lets_others_write(rules, us);
  LocalFree(all);
  return only_ours;
}

// A new folder would inherit its parent's rules, and the root of a drive lets every user write.
static void make_folders(const char *path) {
  user own;
  PSID us = find_user(&own);
  struct {
    ACL head;
    BYTE room[sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE];
  } rules;
  SECURITY_DESCRIPTOR security;
  if (!us || !InitializeAcl(&rules.head, sizeof rules, ACL_REVISION) ||
      !AddAccessAllowedAceEx(&rules.head, ACL_REVISION, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE,
                             FILE_ALL_ACCESS, us) ||
      !InitializeSecurityDescriptor(&security, SECURITY_DESCRIPTOR_REVISION) ||
      !SetSecurityDescriptorDacl(&security, TRUE, &rules.head, FALSE) ||
      !SetSecurityDescriptorControl(&security, SE_DACL_PROTECTED, SE_DACL_PROTECTED))
    return;
  SECURITY_ATTRIBUTES attributes = {sizeof attributes, &security, FALSE};
  wchar_t *wide = cj_widen_path(path);
  if (!wide) return;
  for (wchar_t *slash = wide; (slash = wcschr(slash + 1, '\\')); *slash = '\\') {
    *slash = '\0';
    CreateDirectoryW(wide, &attributes);
  }
  CreateDirectoryW(wide, &attributes);
  free(wide);
}

int cj_folder_open(const char *path, bool create, cj_handle *folder) {
  int failure = cj_file_open(path, folder);
  if (failure == ENOENT && create) {
    make_folders(path);
    failure = cj_file_open(path, folder);
  }
  cj_file_status status;
  if (failure || (!cj_file_describe(*folder, &status) && status.kind == CJ_FOLDER)) return failure;
  cj_file_close(*folder);
  *folder = CJ_NO_FILE;
  return ENOTDIR;
}

// The names that we use are short and in ASCII.
static wchar_t *path_in(cj_handle folder, const char *name) {
  wchar_t *path = cj_path_of(cj_native(folder));
  if (!path) return NULL;
  size_t length = wcslen(path);
  if (length >= CJ_PATH_SIZE || strlen(name) >= CJ_PATH_SIZE) {
    free(path);
    SetLastError(ERROR_FILENAME_EXCED_RANGE);
    return NULL;
  }
  if (path[length - 1] != '\\') path[length++] = '\\';
  do path[length++] = (unsigned char)*name;
  while (*name++);
  return path;
}

static int open_in(cj_handle folder, const char *name, DWORD access, DWORD disposition,
                   cj_handle *file) {
  wchar_t *path = path_in(folder, name);
  *file = CJ_NO_FILE;
  if (path)
    *file = cj_portable(CreateFileW(path, access, CJ_SHARE_ALL, NULL, disposition,
                                    FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT, 0));
  int failure = *file == CJ_NO_FILE ? cj_last_errno() : 0;
  free(path);
  return failure;
}

// A new file inherits the folder's rules, whether or not it is shared.
int cj_folder_open_file(cj_handle folder, const char *name, cj_access access, bool shared,
                        cj_handle *file) {
  static const DWORD ways[][2] = {[CJ_READ] = {GENERIC_READ, OPEN_EXISTING},
                                  [CJ_WRITE] = {GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS},
                                  [CJ_UPDATE] = {GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS},
                                  [CJ_CREATE_NEW] = {GENERIC_READ | GENERIC_WRITE, CREATE_NEW}};
  (void)shared;
  return open_in(folder, name, ways[access][0], ways[access][1], file);
}

int cj_folder_describe(cj_handle folder, const char *name, cj_file_status *status) {
  cj_handle file;
  int failure = open_in(folder, name, FILE_READ_ATTRIBUTES, OPEN_EXISTING, &file);
  if (!failure) failure = cj_file_describe(file, status);
  cj_file_close(file);
  return failure;
}

// Windows refuses while another process has `to` open.
int cj_folder_rename(cj_handle folder, const char *from, const char *to) {
  wchar_t *old = path_in(folder, from);
  wchar_t *new = old ? path_in(folder, to) : NULL;
  int failure = new && MoveFileExW(old, new, MOVEFILE_REPLACE_EXISTING) ? 0 : cj_last_errno();
  free(old);
  free(new);
  return failure;
}

int cj_folder_remove(cj_handle folder, const char *name) {
  wchar_t *path = path_in(folder, name);
  int failure = path && DeleteFileW(path) ? 0 : cj_last_errno();
  free(path);
  return failure;
}

int cj_folder_list(cj_handle folder, void (*take)(void *context, const char *name), void *context) {
  wchar_t *pattern = path_in(folder, "*");
  if (!pattern) return cj_last_errno();
  WIN32_FIND_DATAW found;
  HANDLE listing = FindFirstFileW(pattern, &found);
  int failure = listing == INVALID_HANDLE_VALUE ? cj_last_errno() : 0;
  free(pattern);
  if (failure) return failure == ENOENT ? 0 : failure;
  do {
    char *name = cj_narrow(found.cFileName);
    if (name) take(context, name);
    else failure = ENOMEM;
    free(name);
  } while (FindNextFileW(listing, &found));
  FindClose(listing);
  return failure;
}
