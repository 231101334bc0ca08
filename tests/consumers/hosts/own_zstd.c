// A host that links a zstd of its own, and even defines its tracing hook.
#include "use.h"

#include <zstd.h>

static int traced;

// NOLINTNEXTLINE(misc-use-internal-linkage)
unsigned long long ZSTD_trace_decompress_begin(const void *context) {
  traced += context != NULL;
  return 0;
}

int main(void) {
  static const char text[] = "the host's own text";
  char packed[100];
  char unpacked[sizeof text] = "";
  size_t size = ZSTD_compress(packed, sizeof packed, text, sizeof text, 1);
  if (use_cudajit() || traced) return 1;
  ZSTD_decompress(unpacked, sizeof unpacked, packed, size);
  return strcmp(unpacked, text) != 0;
}
