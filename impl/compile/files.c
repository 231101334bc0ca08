#include "compile/files.h"

#include "base/digest.h"
#include "base/hash.h"
#include "base/os/folder.h"
#include "base/os/path_text.h"
#include "compile/dialect.h"
#include "compile/embedded.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A supplied header, a name that is known not to be supplied, or a file from disk.
struct cj_file {
  cj_file *next; // in its bucket of the index
  uint64_t key;
  enum { SUPPLIED, NOT_SUPPLIED, ON_DISK } origin;
  uint64_t id;
  uint64_t device, number;
  cj_buffer text;
  const cudajit_header *waiting; // a header of the descriptor that was not opened yet
  bool has_digest;
  cj_digest digest;
  char name[];
};

// Embedded files have the ids below this one.
static const uint64_t source_id = UINT64_C(1) << 32;

// Drops "." and resolves "..", without looking at the disk. The path must be shorter than
// CJ_PATH_SIZE.
static void normalize(const char *path, char plain[CJ_PATH_SIZE]) {
  size_t root = cj_is_separator(*path);
  size_t kept = root; // ".." cannot climb above this
  size_t size = root;
  plain[0] = '/';
  for (size_t length; *(path += strspn(path, CJ_SEPARATORS)); path += length) {
    length = strcspn(path, CJ_SEPARATORS);
    bool up = length == 2 && path[0] == '.' && path[1] == '.';
    if (length == 1 && *path == '.') continue;
    if (up && size > kept) {
      do size--;
      while (size > kept && plain[size] != '/');
      continue;
    }
    if (size > root) plain[size++] = '/';
    memcpy(plain + size, path, length);
    size += length;
    if (up) kept = size;
  }
  plain[size] = '\0';
}

static const char *after(const char *text, const char *prefix, size_t length) {
  return strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

static size_t count_in(const cj_buffer *pointers) { return pointers->size / sizeof(cj_file *); }

static cj_file **items_in(const cj_buffer *pointers) { return (cj_file **)pointers->data; }

// Returns the first of the files that may have this key.
static cj_file *bucket_of(const cj_files *files, uint64_t key) {
  return files->index.size ? items_in(&files->index)[key % count_in(&files->index)] : NULL;
}

// The key is a hash of a supplied header's normalised name, or a file's number on disk, or the id
// that the host gave it.
static cj_file *remember(cj_files *files, const char *name, uint64_t key) {
  size_t size = strlen(name) + 1;
  cj_file *file = calloc(1, sizeof *file + size);
  if (file) cj_buffer_append(&files->known, (const void *)&file, sizeof(cj_file *));
  if (!file || files->known.failed) {
    free(file);
    return NULL;
  }
  const size_t count = count_in(&files->known);
  memcpy(file->name, name, size);
  file->origin = NOT_SUPPLIED;
  file->id = source_id + count;
  file->key = key;
  files->bytes_held += sizeof *file + size;

  size_t first = count - 1;
  if (count > count_in(&files->index)) {
    if (!cj_buffer_grow(&files->index, (count + 60) * sizeof(cj_file *))) return NULL;
    memset(files->index.data, 0, files->index.size);
    first = 0;
  }
  for (cj_file **each = items_in(&files->known) + first; first++ < count; each++) {
    cj_file **bucket = &items_in(&files->index)[(*each)->key % count_in(&files->index)];
    (*each)->next = *bucket;
    *bucket = *each;
  }
  return file;
}

static int hand_out(const cj_file *found, const char *name, cj_bridge_file *file) {
  *file = (cj_bridge_file){name, cj_buffer_text(&found->text), found->text.size, found->id};
  return found->text.failed ? ENOMEM : 0;
}

// Adds the headers of the descriptor to the known files, without their texts.
static bool list_supplied(cj_files *files) {
  const cudajit_compile_desc *desc = files->desc;
  // The first of two with one name wins, and a bucket has the newest file first.
  for (size_t i = desc->header_count; i--;) {
    char plain[CJ_PATH_SIZE];
    normalize(desc->headers[i].name, plain);
    cj_file *made = remember(files, files->as_nvrtc ? desc->headers[i].name : plain,
                             cj_hash(plain, strlen(plain)));
    if (!made) return false;
    made->waiting = &desc->headers[i];
  }
  return true;
}

// Two spellings of one name, with the same text, are one file for #pragma once.
static void share_id(const cj_files *files, cj_file *made) {
  for (const cj_file *known = bucket_of(files, made->key); known; known = known->next)
    if (known != made && known->key == made->key && known->origin == SUPPLIED &&
        known->text.size == made->text.size &&
        memcmp(cj_buffer_text(&known->text), cj_buffer_text(&made->text), made->text.size) == 0)
      made->id = known->id;
}

static int take_text(cj_files *files, cj_file *made, cudajit_header header) {
  size_t size = header.size ? header.size : strnlen(header.text, CJ_MAX_FILE_SIZE + 1);
  if (size > CJ_MAX_FILE_SIZE) return EFBIG;
  made->waiting = NULL;
  made->origin = SUPPLIED;
  files->bytes_held += size;
  cj_buffer_append(&made->text, header.text, size);
  if (files->as_nvrtc) share_id(files, made);
  return 0;
}

static int open_supplied(cj_files *files, const char *path, cj_bridge_file *file) {
  const cudajit_compile_desc *desc = files->desc;
  if (!desc->header_count && !desc->include) return ENOENT;
  if (!files->listed_supplied && !list_supplied(files)) return ENOMEM;
  files->listed_supplied = true;
  char plain[CJ_PATH_SIZE];
  normalize(path, plain);
  const char *name = files->as_nvrtc ? path : plain;
  const uint64_t key = cj_hash(plain, strlen(plain));
  cj_file *known = bucket_of(files, key);
  while (known && (known->origin == ON_DISK || strcmp(known->name, name) != 0)) known = known->next;

  cudajit_header header = known && known->waiting ? *known->waiting : (cudajit_header){0};
  if (!known && desc->include) {
    if (!(known = remember(files, name, key))) return ENOMEM;
    if (!desc->include(desc->include_context, name, &header.text, &header.size)) header.text = NULL;
  }
  int failure = header.text ? take_text(files, known, header) : 0;
  if (failure) return failure;
  return known && known->origin == SUPPLIED ? hand_out(known, known->name, file) : ENOENT;
}

static void depend_on(cj_files *files, const char *path) {
  cj_strings_add(&files->dependencies, "%s", after(path, "./", 2) ? path + 2 : path);
}

// Files are read, not mapped: a mapped file that shrinks raises SIGBUS.
static int read_regular(cj_files *files, cj_handle handle, const char *path,
                        const cj_file **found) {
  cj_file_status status;
  int failure = cj_file_describe(handle, &status);
  if (failure) return failure;
  if (status.kind != CJ_REGULAR_FILE) return status.kind == CJ_FOLDER ? EISDIR : ENOTSUP;
  if (status.size > CJ_MAX_FILE_SIZE) return EFBIG;
  for (*found = bucket_of(files, status.number); *found; *found = (*found)->next)
    if ((*found)->origin == ON_DISK && (*found)->device == status.device &&
        (*found)->number == status.number)
      return 0;

  cj_file *made = remember(files, path, status.number);
  if (!made) return ENOMEM;
  *found = made;
  made->origin = ON_DISK;
  size_t size = (size_t)status.size;
  char *text = cj_buffer_grow(&made->text, size);
  if (!text) return ENOMEM;
  files->bytes_held += size;
  if ((failure = cj_file_read(handle, text, size))) return failure;
  made->device = status.device;
  made->number = status.number;
  depend_on(files, path);
  return 0;
}

static bool lies_within(const cj_strings *folders, const char *real_path) {
  for (size_t i = 0; i < folders->count; i++) {
    char folder[CJ_PATH_SIZE];
    const char *rest = !cj_path_resolve(cj_strings_items(folders)[i], folder)
                           ? after(real_path, folder, strlen(folder))
                           : NULL;
    if (rest && (cj_is_separator(*rest) || cj_is_separator(rest[-1]))) return true;
  }
  return false;
}

static int open_on_disk(cj_files *files, const char *path, cj_bridge_file *file) {
  char real_path[CJ_PATH_SIZE];
  bool limited = files->allowed_folders->count;
  if (limited &&
      (cj_path_resolve(path, real_path) || !lies_within(files->allowed_folders, real_path)))
    return ENOENT;
  cj_handle handle;
  const cj_file *found = NULL;
  int failure = cj_file_open(limited ? real_path : path, &handle);
  if (!failure) failure = read_regular(files, handle, path, &found);
  cj_file_close(handle);
  return failure || !found ? failure : hand_out(found, found->name, file);
}

static cj_file *with_id(const cj_files *files, uint64_t id) {
  if (!files->ask_for_file)
    return id - source_id - 1 < count_in(&files->known)
               ? items_in(&files->known)[id - source_id - 1]
               : NULL;
  cj_file *known = bucket_of(files, id);
  while (known && known->id != id) known = known->next;
  return known;
}

bool cj_files_is_on_disk(const cj_files *files, uint64_t id) {
  const cj_file *known = with_id(files, id);
  return known && known->origin == ON_DISK;
}

static int open_through_host(cj_files *files, const char *path, cj_bridge_file *file) {
  bool on_disk;
  int failure = files->ask_for_file(path, file, &on_disk);
  if (failure) return failure;
  cj_file *known = with_id(files, file->id);
  if (!known) {
    if (!(known = remember(files, file->name, file->id))) return ENOMEM;
    known->id = file->id;
    cj_buffer_append(&known->text, file->text, file->size);
    if (on_disk) depend_on(files, file->name);
  }
  return hand_out(known, known->name, file);
}

// A path under CJ_SPELLED_START that lacks CJ_SPELLED_END is a search beside a supplied header.
// NVRTC takes that header's name for a path on disk.
static int open_as_nvrtc(cj_files *files, const char *path, cj_bridge_file *file) {
  const char *spelled = after(path, CJ_SPELLED_START, strlen(CJ_SPELLED_START));
  if (spelled && path[strlen(path) - 1] == *CJ_SPELLED_END) {
    char name[CJ_PATH_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)strlen(spelled) - 1, spelled);
    return open_supplied(files, name, file);
  }
  if (!files->use_disk || after(path, CJ_SUPPLIED "/", strlen(CJ_SUPPLIED "/"))) return ENOENT;
  return open_on_disk(files, spelled ? spelled : path, file);
}

static int find(cj_files *files, const char *path, cj_bridge_file *file);

// Asks for the path that Clang would have asked for, had it known the source's name.
static int open_beside(cj_files *files, const char *name, cj_bridge_file *file) {
  size_t folder = cj_folder_length(files->source_name);
  char path[CJ_PATH_SIZE];
  int size = snprintf(path, sizeof path, "%.*s/%s", folder ? (int)folder - 1 : 1,
                      folder ? files->source_name : ".", name);
  if (size >= CJ_PATH_SIZE) return ENAMETOOLONG;
  return after(path, CJ_BESIDE, strlen(CJ_BESIDE)) ? ENOENT : find(files, path, file);
}

static int find(cj_files *files, const char *path, cj_bridge_file *file) {
  if (strlen(path) >= CJ_PATH_SIZE) return ENAMETOOLONG;
  if (strcmp(path, files->source_name) == 0 || strcmp(path, CJ_SOURCE_WITHOUT_FOLDER) == 0) {
    if (!files->source) return EACCES;
    *file = (cj_bridge_file){files->source_name, cj_buffer_text(files->source), files->source->size,
                             source_id};
    return 0;
  }
  if (strcmp(path, CJ_TOP) == 0 || strcmp(path, CJ_TOP_WITHOUT_FOLDER) == 0) {
    if (!files->top) return ENOENT;
    // The name must outlive the caller's path.
    const char *name = strcmp(path, CJ_TOP) == 0 ? CJ_TOP : CJ_TOP_WITHOUT_FOLDER;
    *file = (cj_bridge_file){name, cj_buffer_text(files->top), files->top->size, source_id};
    return 0;
  }
  const char *near = after(path, CJ_BESIDE, strlen(CJ_BESIDE));
  if (near) return open_beside(files, near, file);
  if (files->preamble && strcmp(path, CJ_PREAMBLE_PATH) == 0) {
    *file = (cj_bridge_file){CJ_PREAMBLE_PATH, files->preamble->data, files->preamble->size,
                             source_id - 1};
    return 0;
  }
  if (after(path, CJ_EMBEDDED, strlen(CJ_EMBEDDED))) return cj_embedded_open(path, file);
  if (files->ask_for_file) return open_through_host(files, path, file);
  if (files->as_nvrtc) return open_as_nvrtc(files, path, file);
  const char *supplied = after(path, CJ_SUPPLIED "/", strlen(CJ_SUPPLIED "/"));
  if (supplied) return open_supplied(files, supplied, file);

  // A supplied header takes priority over a file on disk. Its name may be relative to the source's
  // folder, or be the whole path.
  size_t folder = cj_folder_length(files->source_name);
  const char *beside = folder ? after(path, files->source_name, folder - 1) : NULL;
  beside = beside && cj_is_separator(*beside) ? beside + 1 : NULL;
  int failure = beside ? open_supplied(files, beside, file) : ENOENT;
  if (failure == ENOENT) failure = open_supplied(files, path, file);
  return failure == ENOENT && files->use_disk ? open_on_disk(files, path, file) : failure;
}

// The name is hashed too, because it appears in __FILE__ and tells whether two paths are one file.
static cj_digest digest_of(cj_files *files, int failure, const cj_bridge_file *file) {
  cj_file *known = failure ? NULL : with_id(files, file->id);
  if (!known) return (cj_digest){{(uint8_t)failure}};
  if (!known->has_digest) {
    cj_hasher hasher;
    cj_hasher_start(&hasher);
    cj_hasher_add(&hasher, file->text, file->size);
    cj_hasher_add_text(&hasher, file->name);
    cj_hasher_add(&hasher, &known->origin, sizeof known->origin);
    known->digest = cj_hasher_finish(&hasher);
    known->has_digest = true;
  }
  return known->digest;
}

int cj_files_open(cj_files *files, const char *path, cj_bridge_file *file) {
  int failure = find(files, path, file);
  if (failure == ENOMEM || cj_strings_failed(&files->dependencies)) files->out_of_memory = true;

  bool fixed = after(path, CJ_EMBEDDED, strlen(CJ_EMBEDDED)) || (!failure && file->id == source_id);
  if (files->trail && !fixed) {
    cj_digest digest = digest_of(files, failure, file);
    cj_buffer_append(files->trail, &digest, sizeof digest);
    cj_buffer_append(files->trail, path, strlen(path) + 1);
  }
  return failure;
}

bool cj_files_retrace(cj_files *files, const char *trail, size_t size) {
  for (size_t at = 0; at < size;) {
    const char *path = trail + at + sizeof(cj_digest);
    if (size - at <= sizeof(cj_digest) || !memchr(path, 0, size - at - sizeof(cj_digest)))
      return false;
    cj_bridge_file file = {0};
    cj_digest digest = digest_of(files, cj_files_open(files, path, &file), &file);
    if (memcmp(&digest, trail + at, sizeof digest) != 0) return false;
    at += sizeof digest + strlen(path) + 1;
  }
  return true;
}

void cj_files_forget(cj_files *files) {
  for (size_t i = 0; i < count_in(&files->known); i++) {
    cj_buffer_free(&items_in(&files->known)[i]->text);
    free(items_in(&files->known)[i]);
  }
  cj_buffer_free(&files->known);
  cj_buffer_free(&files->index);
  files->listed_supplied = false;
  cj_strings_free(&files->dependencies);
}
