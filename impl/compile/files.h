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

typedef struct {
  const cudajit_compile_desc *desc;
  const char *source_name;
  const cj_buffer *source;
  bool use_disk;

  cj_file *known;
  uint64_t known_count;
  cj_strings dependencies; // the files read from disk
  bool out_of_memory;
} cj_files;

// Returns 0 or an errno value.
int cj_files_open(cj_files *files, const char *path, cj_bridge_file *file);
void cj_files_free(cj_files *files);

#endif
