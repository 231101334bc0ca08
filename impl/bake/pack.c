#include "bake/pack.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zstd.h>

// Clang reads a precompiled header in place, and needs it to be aligned.
enum { ALIGNMENT = 16, LEVEL = 19 };

typedef struct {
  const cj_pack_entry *entries;
  cj_buffer bytes;
  cj_buffer files, blocks; // the rows of the two tables, as C
  size_t block_count, space;
  cj_buffer block; // the one that is being filled
} packer;

bool cj_pack_read(const char *path, cj_buffer *text) {
  FILE *file = fopen(path, "rb");
  if (!file) return false;
  char chunk[4096];
  while (!feof(file) && !ferror(file))
    cj_buffer_append(text, chunk, fread(chunk, 1, sizeof chunk, file));
  if (ferror(file) || fclose(file) || text->failed) err(1, "%s", path);
  return true;
}

static void append_with_padding(cj_buffer *to, const char *bytes, size_t size) {
  static const char zeros[ALIGNMENT];
  cj_buffer_append(to, bytes, size);
  cj_buffer_append(to, zeros, ALIGNMENT - size % ALIGNMENT);
}

static void end_block(packer *pack, bool compress, const cj_pack_entry *base) {
  const cj_buffer *block = &pack->block;
  if (!block->size) return;
  size_t capacity = ZSTD_compressBound(block->size);
  char *packed = malloc(capacity);
  ZSTD_CCtx *context = ZSTD_createCCtx();
  if (!packed || !context || block->failed) errx(1, "out of memory");
  size_t size = compress ? ZSTD_compress_usingDict(context, packed, capacity, block->data,
                                                   block->size, base ? base->text.data : NULL,
                                                   base ? base->text.size : 0, LEVEL)
                         : 0;
  ZSTD_freeCCtx(context);
  if (ZSTD_isError(size)) errx(1, "%s", ZSTD_getErrorName(size));
  cj_buffer_printf(&pack->blocks, "    {%zu, %zu, %zu, %zu, %td},\n", pack->bytes.size, size,
                   pack->space, block->size, base ? base - pack->entries + 1 : 0);
  append_with_padding(&pack->bytes, compress ? packed : block->data, compress ? size : block->size);
  if (compress) pack->space += block->size;
  pack->block_count++;
  free(packed);
  cj_buffer_free(&pack->block);
}

static void save(const char *name, const char *ending, cj_buffer *text) {
  char path[256];
  snprintf(path, sizeof path, "%s%s", name, ending);
  FILE *file = fopen(path, "wb");
  if (text->failed || !file || fwrite(cj_buffer_text(text), 1, text->size, file) != text->size ||
      fclose(file))
    err(1, "%s", path);
  cj_buffer_free(text);
}

static int by_path(const void *a, const void *b) {
  return strcmp(((const cj_pack_entry *)a)->path, ((const cj_pack_entry *)b)->path);
}

static const cj_pack_entry *base_of(const cj_pack_entry *file, const cj_pack_entry *entries,
                                    size_t count) {
  if (!*file->base) return NULL;
  cj_pack_entry wanted;
  memcpy(wanted.path, file->base, sizeof wanted.path);
  const cj_pack_entry *base = bsearch(&wanted, entries, count, sizeof *entries, by_path);
  if (!base) errx(1, "there is no file %s", file->base);
  return base;
}

void cj_pack_write(const char *name, cj_pack_entry *entries, size_t count, size_t block_size) {
  qsort(entries, count, sizeof *entries, by_path);
  packer pack = {.entries = entries};
  for (size_t i = 0; i < count; i++)
    cj_buffer_append(&pack.bytes, entries[i].path, strlen(entries[i].path) + 1);
  do cj_buffer_append(&pack.bytes, "", 1);
  while (pack.bytes.size % ALIGNMENT && !pack.bytes.failed);
  size_t path_at = 0;
  for (const cj_pack_entry *file = entries; file < entries + count; file++) {
    if (file->is_alone) end_block(&pack, true, NULL);
    cj_buffer_printf(&pack.files, "    {%zu, %zu, %zu, %zu},\n", path_at, pack.block_count,
                     pack.block.size, file->text.size);
    path_at += strlen(file->path) + 1;
    append_with_padding(&pack.block, cj_buffer_text(&file->text), file->text.size);
    if (file->is_alone) end_block(&pack, !file->stays_unpacked, base_of(file, entries, count));
    else if (pack.block.size >= block_size) end_block(&pack, true, NULL);
  }
  end_block(&pack, true, NULL);

  // Each array has one element too many, because C has no empty arrays.
  cj_buffer source = {.failed = pack.files.failed || pack.blocks.failed};
  cj_buffer_printf(
      &source,
      "#include \"base/os/platform.h\"\n#include \"compile/embedded.h\"\n\n"
      "static const cj_embedded_file files[] = {\n%s    {0}};\n"
      "static const cj_embedded_block blocks[] = {\n%s    {0}};\n"
      "static bool unpacked[%zu + 1];\n"
      "static _Alignas(%d) char space[%zu + 1];\n"
      "CJ_INCLUDE_FILE(bytes_of_%s, CJ_PACKS_FOLDER \"/%s.bin\");\n"
      "const cj_embedded_pack cj_pack_of_%s = {files, %zu, blocks, bytes_of_%s, space, "
      "unpacked};\n",
      cj_buffer_text(&pack.files), cj_buffer_text(&pack.blocks), pack.block_count, ALIGNMENT,
      pack.space, name, name, name, count, name);
  cj_buffer_free(&pack.files);
  cj_buffer_free(&pack.blocks);
  save(name, ".bin", &pack.bytes);
  save(name, ".c", &source);
}
