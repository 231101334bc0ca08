// The headers and baked files inside the archive.
#ifndef CJ_EMBEDDED_H
#define CJ_EMBEDDED_H

#include "bridge/bridge.h"

// One or more files that are compressed together, each followed by a NUL.
typedef struct {
  // Its place in the pack's bytes, where it is one zstd frame. If packed_size is 0, the block is
  // stored uncompressed.
  uint32_t packed_at, packed_size;
  uint32_t at, size; // its place in the pack's space
  // One more than the index of a file that serves the frame as its dictionary, or 0.
  uint32_t base;
} cj_embedded_block;

typedef struct {
  uint32_t path;            // its place in the pack's bytes
  uint32_t block, at, size; // its place in that block
} cj_embedded_file;

// Blocks unpack into zeroed static memory, which costs nothing until it is touched, and is freed
// when a plugin that holds the archive is unloaded. The tables hold no pointers, so that they cost
// nothing when a program starts.
typedef struct {
  const cj_embedded_file *files; // sorted by path
  size_t file_count;
  const cj_embedded_block *blocks;
  const char *bytes;
  char *space;
  bool *unpacked; // for each block
} cj_embedded_pack;

// The build generates these: see bake/pack.h. The second is empty if CCCL is left out.
extern const cj_embedded_pack cj_pack_of_baked, cj_pack_of_cccl;

// Unpacks the file at its first use. Returns 0 or an errno value.
int cj_embedded_open(const char *path, cj_bridge_file *file);

#endif
