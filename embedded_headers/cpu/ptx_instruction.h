// The macros for defining an instruction of inline PTX. impl/bridge/targets/cpu/ptx_forms.h lists
// the modifiers, types and operands with which each of them can be called.
#pragma once

#include "ptx_words.h"

using namespace cj::ptx;

#define AS_MODIFIER(name) modifier_##name,
enum modifier { CJ_PTX_MODIFIERS(AS_MODIFIER) modifier_count };
static_assert(modifier_count <= 128);
using modifier_set = unsigned __int128;

// The modifiers and the types, which are in the order of the instruction's name, are constants.
// Operands arrive in `in` with zeros above their bits. Only the low bits of `out` count.
#define INSTRUCTION(family, name)                                                                  \
  EXPORT __attribute__((always_inline)) void __cpu_ptx_##family##_##name(                          \
      [[maybe_unused]] modifier_set modifiers, [[maybe_unused]] Scalar type,                       \
      [[maybe_unused]] Scalar second, [[maybe_unused]] Scalar third,                               \
      [[maybe_unused]] const u64 *in, [[maybe_unused]] u64 *out)
#define WITH(name) bool(modifiers >> modifier_##name & 1)

INLINE i64 extended(u64 bits, Scalar type) {
  unsigned spare = 64 - bitsOf(type);
  return isSigned(type) ? i64(bits << spare) >> spare : i64(bits);
}

// Whether the comparison that the modifiers name holds. If neither `less`, `equal` nor `greater` is
// true, an operand was a NaN.
INLINE bool holds(modifier_set modifiers, bool less, bool equal, bool greater) {
  if (WITH(eq)) return equal;
  if (WITH(ne)) return less | greater;
  if (WITH(lt) || WITH(lo)) return less;
  if (WITH(le) || WITH(ls)) return less | equal;
  if (WITH(gt) || WITH(hi)) return greater;
  if (WITH(ge) || WITH(hs)) return greater | equal;
  if (WITH(equ)) return !(less | greater);
  if (WITH(neu)) return !equal;
  if (WITH(ltu)) return !(greater | equal);
  if (WITH(leu)) return !greater;
  if (WITH(gtu)) return !(less | equal);
  if (WITH(geu)) return !less;
  return (less | equal | greater) == WITH(num);
}

// Combines the result of a comparison with a further predicate, if the modifiers ask for that.
INLINE bool combined(modifier_set modifiers, bool result, bool other) {
  return WITH(and) ? result & other : WITH(or) ? result | other : result ^ (WITH(xor) & other);
}
