// The files of one compile: its source, supplied headers, the disk and the embedded ones.
#ifndef CJ_FILES_H
#define CJ_FILES_H

#include "base/buffer.h"
#include "bridge/bridge.h"

// A folder on the include path that holds the headers supplied in memory and by the callback.
#define CJ_SUPPLIED "/__supplied"

// Opened by this path, the source has no folder on disk for #include "..." to look in.
#define CJ_SOURCE_WITHOUT_FOLDER CJ_SUPPLIED "/<source>"

enum { CJ_MAX_FILE_MIB = 256, CJ_MAX_FILE_SIZE = CJ_MAX_FILE_MIB << 20 };

typedef struct cj_file cj_file;

// Returns 0 or an errno value. The file lasts until the next call.
typedef int cj_ask_for_file(const char *path, cj_bridge_file *file, bool *on_disk);

typedef struct {
  const cudajit_compile_desc *desc;
  const char *source_name;
  const cj_buffer *source;
  bool use_disk;
  const cj_strings *allowed_folders; // all, if there are none
  cj_ask_for_file *ask_for_file;     // in a worker, for all but the source and the embedded files
  const cj_buffer *preamble;         // served as CJ_PREAMBLE_PATH
  // If set, each path that is asked for is noted here with a hash of the answer.
  cj_buffer *trail;

  cj_file *known;
  uint64_t known_count, bytes_held;
  cj_strings dependencies; // the files read from disk

  bool out_of_memory;
} cj_files;

// Returns 0 or an errno value.
int cj_files_open(cj_files *files, const char *path, cj_bridge_file *file);
bool cj_files_is_on_disk(const cj_files *files, uint64_t id);
// Asks for the paths of a trail again. True if all get the same answers.
bool cj_files_retrace(cj_files *files, const char *trail, size_t size);
// Frees what has been opened; the files can be used again.
void cj_files_forget(cj_files *files);

#endif
