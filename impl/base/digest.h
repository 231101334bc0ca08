// BLAKE3 hashing, for uses where a collision is not acceptable.
#ifndef CJ_DIGEST_H
#define CJ_DIGEST_H

#include <llvm-c/blake3.h>

typedef struct {
  uint8_t bytes[LLVM_BLAKE3_OUT_LEN];
} cj_digest;

typedef llvm_blake3_hasher cj_hasher;

void cj_hasher_start(cj_hasher *hasher);
// The size is hashed too, so that "ab" followed by "c" differs from "a" followed by "bc".
void cj_hasher_add(cj_hasher *hasher, const void *bytes, size_t size);
void cj_hasher_add_text(cj_hasher *hasher, const char *text);
cj_digest cj_hasher_finish(const cj_hasher *hasher);

#endif
