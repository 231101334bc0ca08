// Packs the headers of CCCL, during the build. They are many, small and much alike, so they are
// compressed in large blocks.
//
// usage: pack_cccl LIST
// LIST has two lines for each header: the name by which it is included, and its path.
#include "bake/pack.h"
#include "bridge/bridge.h"

#include <err.h>
#include <stdio.h>
#include <string.h>

enum { BLOCK_SIZE = 3 << 20 };

static cj_pack_entry entries[8192];

int main(int argc, char **argv) {
  if (argc != 2) errx(2, "usage: pack_cccl LIST");
  cj_buffer list = {0};
  if (!cj_pack_read(argv[1], &list)) err(1, "%s", argv[1]);
  size_t count = 0;
  for (char *name, *rest = list.data; (name = strsep(&rest, "\n")) && *name; count++) {
    if (count == sizeof entries / sizeof *entries) errx(1, "too many files");
    cj_pack_entry *entry = &entries[count];
    int length = snprintf(entry->path, sizeof entry->path, CJ_CCCL_FOLDER "/%s", name);
    const char *path = strsep(&rest, "\n");
    if ((size_t)length >= sizeof entry->path) errx(1, "the name %s is too long", name);
    if (!path || !cj_pack_read(path, &entry->text)) err(1, "%s", name);
  }
  cj_pack_write("cccl", entries, count, BLOCK_SIZE);
  cj_buffer_free(&list);
  return 0;
}
