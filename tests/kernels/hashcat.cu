// Hashes messages with hashcat's device code, which is on the include path.
#include "inc_vendor.h"

#include "inc_types.h"

#include "inc_platform.cl"

#include "inc_common.cl"
#include "inc_hash_md5.cl"
#include "inc_hash_sha256.cl"

// A message is 128 bytes, zero past its length. A digest is MD5's 4 words, then SHA-256's 8.
extern "C" __global__ void hash(const u32 *messages, const u32 *lengths, u32 *digests, u32 count) {
  u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  md5_ctx_t md5;
  md5_init(&md5);
  md5_update_global(&md5, messages + 32 * i, lengths[i]);
  md5_final(&md5);
  for (int j = 0; j < 4; j++) digests[12 * i + j] = md5.h[j];

  sha256_ctx_t sha;
  sha256_init(&sha);
  sha256_update_global_swap(&sha, messages + 32 * i, lengths[i]);
  sha256_final(&sha);
  for (int j = 0; j < 8; j++) digests[12 * i + 4 + j] = hc_swap32_S(sha.h[j]);
}
