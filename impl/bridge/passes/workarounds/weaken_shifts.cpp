// The code generator gets two uses of shifts wrong, and this pass breaks the patterns that it
// matches.
//
// It widens a signed shift by 31 as a multiplication by 1 << 31, which is negative (LLVM's report
// 200924). The shift loses its promise not to overflow, which is always sound.
//
// It drops the test in `n < 64 ? x << n : 0` even if n has 64 bits, of which PTX's shift reads only
// 32 (201165). The amount gets a mask, which changes only amounts that gave poison.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cj {

void weakenShifts(Function &function) {
  using namespace PatternMatch;
  for (Instruction &shift : instructions(function)) {
    if (!shift.isLogicalShift()) continue;
    unsigned top = shift.getType()->getScalarSizeInBits() - 1;
    Value *amount = nullptr;
    if (match(&shift, m_Shl(m_Value(), m_SpecificInt(top)))) shift.setHasNoSignedWrap(false);
    else if (match(shift.getOperand(1), m_TruncOrSelf(m_Value(amount))) &&
             amount->getType()->isIntegerTy(64) && !isa<Constant>(amount) &&
             isPowerOf2_32(top + 1) && any_of(amount->users(), IsaPred<ICmpInst>))
      shift.setOperand(1, IRBuilder<>(&shift).CreateAnd(shift.getOperand(1), top));
  }
}

} // namespace cj
