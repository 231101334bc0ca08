#include "base/digest.h"

#include <string.h>

void cj_hasher_start(cj_hasher *hasher) { llvm_blake3_hasher_init(hasher); }

void cj_hasher_add(cj_hasher *hasher, const void *bytes, size_t size) {
  llvm_blake3_hasher_update(hasher, bytes, size);
  llvm_blake3_hasher_update(hasher, &size, sizeof size);
}

void cj_hasher_add_text(cj_hasher *hasher, const char *text) {
  cj_hasher_add(hasher, text, strlen(text));
}

cj_digest cj_hasher_finish(const cj_hasher *hasher) {
  cj_digest digest;
  llvm_blake3_hasher_finalize(hasher, digest.bytes, sizeof digest.bytes);
  return digest;
}
