// BLAKE3, for where two inputs must never get one hash.
#ifndef CJ_DIGEST_H
#define CJ_DIGEST_H

#include <llvm-c/blake3.h>

typedef struct {
  uint8_t bytes[LLVM_BLAKE3_OUT_LEN];
} cj_digest;

typedef llvm_blake3_hasher cj_hasher;

void cj_hasher_start(cj_hasher *hasher);
// Each part is added with its size, so that its end counts too.
void cj_hasher_add(cj_hasher *hasher, const void *bytes, size_t size);
void cj_hasher_add_text(cj_hasher *hasher, const char *text);
cj_digest cj_hasher_finish(const cj_hasher *hasher);

#endif
