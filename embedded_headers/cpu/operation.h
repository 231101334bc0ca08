// How an instruction is written here, and the few things that only the bridge can provide.
#pragma once

#include "abi.h"
#include "words.h"

#define AS_ENUMERATOR(word) word_##word,
enum word { CJ_CPU_WORDS(AS_ENUMERATOR) word_count };
static_assert(word_count <= 128);

// `words` and `last` are constants, so all but one way through the function is dropped as it is
// inlined. Operands and results are the low bits of `in` and `out`, in the order of LLVM's call.
#define OPERATION(name)                                                                            \
  EXPORT __attribute__((always_inline)) void __cpu_op_##name(                                      \
      [[maybe_unused]] unsigned __int128 words, [[maybe_unused]] int last,                         \
      [[maybe_unused]] const u64 *in, [[maybe_unused]] u64 *out)
#define HAS(word) bool(words >> word_##word & 1)

template <class T> INLINE T as(u64 bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}
template <class T> INLINE u64 raw(T value) {
  u64 bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

#define FIXED EXPORT __attribute__((const, nothrow))
FIXED cj_cpu_block *__cpu_block();
FIXED char *__cpu_shared();
FIXED unsigned __cpu_size(unsigned which); // of cj_cpu_block.sizes
FIXED unsigned __cpu_index(unsigned axis);
FIXED unsigned __cpu_thread();
EXPORT void __cpu_barrier();
// The threads of the warp that are at the same place.
EXPORT unsigned __cpu_active();
EXPORT void __cpu_meet(unsigned members);
EXPORT unsigned __cpu_ballot(unsigned members, bool vote);
EXPORT unsigned __cpu_permute(unsigned members, unsigned value, unsigned lane);
// A call that is left after optimising is a compile error.
EXPORT void __cpu_unsupported();
