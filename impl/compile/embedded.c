#include "compile/embedded.h"

#include "base/os/thread.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

typedef struct {
  const cj_embedded_pack *pack;
  const char *path;
} wanted;

static int compare(const void *key, const void *file) {
  const wanted *what = key;
  return strcmp(what->path, what->pack->bytes + ((const cj_embedded_file *)file)->path);
}

static bool unpack(char *text, const char *packed, const cj_embedded_block *block,
                   const char *dictionary, size_t dictionary_size) {
  ZSTD_DCtx *context = ZSTD_createDCtx();
  bool done =
      context && ZSTD_decompress_usingDict(context, text, block->size, packed, block->packed_size,
                                           dictionary, dictionary_size) == block->size;
  ZSTD_freeDCtx(context);
  return done;
}

// Returns NULL if there is no memory for unpacking.
static const char *open_file(const cj_embedded_pack *pack, const cj_embedded_file *file) {
  static cj_lock lock;
  const cj_embedded_block *block = &pack->blocks[file->block];
  const char *packed = pack->bytes + block->packed_at;
  if (!block->packed_size) return packed + file->at;
  const cj_embedded_file *base = block->base ? &pack->files[block->base - 1] : NULL;
  const char *dictionary = base ? open_file(pack, base) : NULL;
  if (base && !dictionary) return NULL;
  char *text = pack->space + block->at;
  cj_lock_take(&lock);
  bool ready =
      pack->unpacked[file->block] || unpack(text, packed, block, dictionary, base ? base->size : 0);
  pack->unpacked[file->block] = ready;
  cj_lock_give(&lock);
  return ready ? text + file->at : NULL;
}

int cj_embedded_open(const char *path, cj_bridge_file *file) {
  bool of_cccl = strncmp(path, CJ_CCCL_FOLDER "/", strlen(CJ_CCCL_FOLDER "/")) == 0;
  const cj_embedded_pack *pack = of_cccl ? &cj_pack_of_cccl : &cj_pack_of_baked;
  const cj_embedded_file *found =
      bsearch(&(wanted){pack, path}, pack->files, pack->file_count, sizeof *found, compare);
  if (!found) return ENOENT;
  const char *text = open_file(pack, found);
  if (!text) return ENOMEM;
  size_t id = (size_t)(found - pack->files) + (of_cccl ? cj_pack_of_baked.file_count : 0);
  *file = (cj_bridge_file){pack->bytes + found->path, text, found->size, id};
  return 0;
}
