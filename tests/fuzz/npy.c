// An array that parses is written and read back the same.
#include "cli/npy.h"
#include "fuzz.h"

static void try_input(char *bytes, size_t size) {
  npy_array first, second;
  npy_parse_layout(bytes, &first);
  if (npy_parse(bytes, size, &first)) return;
  char *written;
  FILE *file = open_memstream(&written, &size);
  npy_write(file, &first);
  HOLDS(!fclose(file) && !npy_parse(written, size, &second));
  HOLDS(first.type == second.type && first.axes == second.axes && first.size == second.size);
  HOLDS(!memcmp(first.shape, second.shape, sizeof first.shape) &&
        !memcmp(first.data, second.data, first.size));
  free(written);
}
