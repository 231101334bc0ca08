#include "compile/embedded.h"

#include "base/os/thread.h"

#include <errno.h>
#include <string.h>
#include <zstd.h>

int cj_embedded_open(const char *path, cj_bridge_file *file) {
  static cj_lock lock;
  size_t i = 0;
  while (i < cj_embedded_count && strcmp(cj_embedded_files[i].path, path) != 0) i++;
  if (i == cj_embedded_count) return ENOENT;

  const cj_embedded_file *entry = &cj_embedded_files[i];
  if (!entry->packed_size) {
    *file = (cj_bridge_file){entry->path, cj_embedded_packed + entry->packed_at, entry->size, i};
    return 0;
  }
  char *text = cj_embedded_space + entry->at;
  cj_lock_take(&lock);
  bool ready = cj_embedded_unpacked[i] ||
               ZSTD_decompress(text, entry->size, cj_embedded_packed + entry->packed_at,
                               entry->packed_size) == entry->size;
  cj_embedded_unpacked[i] = ready;
  cj_lock_give(&lock);
  *file = (cj_bridge_file){entry->path, text, entry->size, i};
  return ready ? 0 : ENOMEM;
}
