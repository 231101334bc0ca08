// Serves the files of one compile: its source, supplied headers, files on disk and embedded files.
#ifndef CJ_FILES_H
#define CJ_FILES_H

#include "base/buffer.h"
#include "bridge/bridge.h"

// A folder on the include path that holds the headers supplied in memory and by the callback.
#define CJ_SUPPLIED "/__supplied"

// When the source is opened by this path, it has no folder on disk for #include "..." to search.
#define CJ_SOURCE_WITHOUT_FOLDER CJ_SUPPLIED "/<source>"

// The top of a source is precompiled under one of these paths, so that the result does not depend
// on the source's name. The first one's folder stands for that of the source.
#define CJ_BESIDE "/__beside/"
#define CJ_TOP CJ_BESIDE "<top>"
#define CJ_TOP_WITHOUT_FOLDER CJ_SUPPLIED "/<top>"

enum { CJ_MAX_FILE_MIB = 256, CJ_MAX_FILE_SIZE = CJ_MAX_FILE_MIB << 20 };

typedef struct cj_file cj_file;

// Returns 0 or an errno value. The file stays valid until the next call.
typedef int cj_ask_for_file(const char *path, cj_bridge_file *file, bool *on_disk);

typedef struct {
  const cudajit_compile_desc *desc;
  const char *source_name;
  const cj_buffer *source; // NULL while the top is precompiled
  bool use_disk;
  bool as_nvrtc; // a supplied header is found only under the exact name that an #include spells
  const cj_strings *allowed_folders; // if empty, all folders are allowed
  // In a worker, this fetches every file except the source and the embedded ones.
  cj_ask_for_file *ask_for_file;
  const cj_buffer *top;      // served as CJ_TOP
  const cj_buffer *preamble; // served as CJ_PREAMBLE_PATH
  // If this is set, each path that is requested is appended to it, with a hash of the answer.
  cj_buffer *trail;

  cj_buffer known; // pointers, in the order of the ids
  cj_buffer index; // a hash table of the same files
  bool listed_supplied;
  uint64_t bytes_held;
  cj_strings dependencies; // the files read from disk

  bool out_of_memory;
} cj_files;

// Returns 0 or an errno value.
int cj_files_open(cj_files *files, const char *path, cj_bridge_file *file);
bool cj_files_is_on_disk(const cj_files *files, uint64_t id);
// Requests the paths of a trail again, and returns whether all get the same answers.
bool cj_files_retrace(cj_files *files, const char *trail, size_t size);
// Frees the files that have been opened. The struct can be used again afterwards.
void cj_files_forget(cj_files *files);

#endif
