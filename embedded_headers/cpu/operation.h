// The macros for defining an instruction, and the few functions that only the bridge can provide.
#pragma once

#include "abi.h"
#include "words.h"

#define AS_ENUMERATOR(word) word_##word,
enum word { CJ_CPU_WORDS(AS_ENUMERATOR) word_count };
static_assert(word_count <= 128);

// `words` is the set of words in the instruction's name (see words.h), and `last` is the last of
// them. Both are constants, so inlining leaves only one path through the function. Operands and
// results are in the low bits of `in` and `out`, in the same order as in LLVM's call.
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
FIXED unsigned __cpu_size(unsigned which); // reads cj_cpu_block.sizes[which]
FIXED unsigned __cpu_index(unsigned axis);
FIXED unsigned __cpu_thread();
EXPORT void __cpu_barrier();
// Returns the mask of the warp's threads that are at the same place in the code.
EXPORT unsigned __cpu_active();
EXPORT void __cpu_meet(unsigned members);
EXPORT unsigned __cpu_ballot(unsigned members, bool vote);
EXPORT unsigned __cpu_permute(unsigned members, unsigned value, unsigned lane);
// If a call to this function survives optimisation, the compile fails.
EXPORT void __cpu_unsupported();
