// Packs files for compile/embedded.c. This runs during the build, and exits on any failure.
#ifndef CJ_PACK_H
#define CJ_PACK_H

#include "base/buffer.h"

typedef struct {
  char path[192];
  cj_buffer text;
  bool is_alone; // it shares its block with no other file, which the other two options need
  bool stays_unpacked;
  // The path of a similar file, or empty. This one is then stored as its differences from that one.
  char base[192];
} cj_pack_entry;

// Returns false if there is no such file.
bool cj_pack_read(const char *path, cj_buffer *text);

// Sorts the entries, and writes NAME.bin and NAME.c, which defines cj_pack_of_NAME. Neighbours are
// compressed together until a block has `block_size` bytes.
void cj_pack_write(const char *name, cj_pack_entry *entries, size_t count, size_t block_size);

#endif
