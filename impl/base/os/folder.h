// Paths, folders, and the files in a folder that is open.
#ifndef CJ_OS_FOLDER_H
#define CJ_OS_FOLDER_H

#include "base/buffer.h"
#include "base/os/file.h"

// The longest path, with its terminator.
enum { CJ_PATH_SIZE = 4096 };

// Appends the path, prefixed with the working folder if it is relative.
void cj_path_append_absolute(cj_buffer *to, const char *path);
// Appends the absolute path of the cache's usual folder, or nothing if the user has no home.
void cj_path_append_cache_folder(cj_buffer *to);
// Follows all links. The file must exist.
int cj_path_resolve(const char *path, char resolved[CJ_PATH_SIZE]);
// Appends the folders that hold the headers of the system's C++ library, and then those of its C
// library.
void cj_system_cxx_folders(cj_strings *folders);
void cj_system_c_folders(cj_strings *folders);

// With `create`, missing folders of the path are created first, accessible only to this user.
int cj_folder_open(const char *path, bool create, cj_handle *folder);

typedef enum {
  CJ_READ,       // an existing file
  CJ_WRITE,      // creates it if it is missing
  CJ_UPDATE,     // the same, and reads too
  CJ_CREATE_NEW, // fails if it exists
} cj_access;

// Does not follow a symbolic link, and never blocks. A new file is accessible only to this user,
// unless `shared` is set.
int cj_folder_open_file(cj_handle folder, const char *name, cj_access access, bool shared,
                        cj_handle *file);
// A symbolic link is described itself, not followed.
int cj_folder_describe(cj_handle folder, const char *name, cj_file_status *status);
// Replaces `to` atomically.
int cj_folder_rename(cj_handle folder, const char *from, const char *to);
int cj_folder_remove(cj_handle folder, const char *name);
int cj_folder_list(cj_handle folder, void (*take)(void *context, const char *name), void *context);

#endif
