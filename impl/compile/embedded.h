// The headers and baked files inside the archive.
#ifndef CJ_EMBEDDED_H
#define CJ_EMBEDDED_H

#include "bridge/bridge.h"

typedef struct {
  const char *path;
  // The file's place in cj_embedded_packed, where it is one zstd frame. If packed_size is 0, the
  // file is stored uncompressed.
  size_t packed_at, packed_size;
  size_t at, size; // its place in cj_embedded_space, with a NUL after it
} cj_embedded_file;

// The bake step generates these. Files unpack into zeroed static memory, which costs nothing until
// it is touched, and is freed when a plugin that holds the archive is unloaded.
extern const cj_embedded_file cj_embedded_files[];
extern const size_t cj_embedded_count;
extern const char cj_embedded_packed[];
extern char cj_embedded_space[];
extern bool cj_embedded_unpacked[];

// Unpacks the file at its first use. Returns 0 or an errno value.
int cj_embedded_open(const char *path, cj_bridge_file *file);

#endif
