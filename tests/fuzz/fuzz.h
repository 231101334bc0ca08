// Shared by the libFuzzer targets. Besides what the sanitizers find, each target checks a property
// of what it parses.
#ifndef FUZZ_H
#define FUZZ_H

#include "base/buffer.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define HOLDS(condition) ((condition) ? (void)0 : abort())

// The target may modify the input, which is followed by a NUL.
static void try_input(char *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size); // NOLINT(misc-use-internal-linkage)
int LLVMFuzzerTestOneInput(const uint8_t *bytes,
                           size_t size) { // NOLINT(misc-definitions-in-headers)
  cj_buffer copy = {0};
  cj_buffer_append(&copy, bytes, size);
  try_input(copy.data, size);
  cj_buffer_free(&copy);
  return 0;
}

#endif
