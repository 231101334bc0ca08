// InstCombine turns -copysign(x, y) into copysign(x, -y). A GPU's negation is arithmetic, and does
// not flip the sign of a NaN. This pass flips that bit with an integer instruction instead, which
// is what LLVM's negation means.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cj {
namespace {

// The code generator would turn a plain exclusive or back into a negation.
Value *flipSign(IRBuilder<> &builder, Value *value) {
  unsigned bits = value->getType()->getScalarSizeInBits();
  Type *integer = builder.getIntNTy(bits);
  Value *flipped = emitPtx(
      builder, "xor.b" + Twine(bits) + " $0, $1, 0x8" + std::string(bits / 4 - 1, '0') + ";",
      integer, builder.CreateBitCast(value, integer));
  return builder.CreateBitCast(flipped, value->getType());
}

} // namespace

void flipCopiedSigns(Function &function) {
  using namespace PatternMatch;
  for (Instruction &instruction : instructions(function)) {
    Value *negated = nullptr;
    if (!match(&instruction, m_CopySign(m_Value(), m_FNeg(m_Value(negated))))) continue;
    IRBuilder<> builder(&instruction);
    instruction.setOperand(
        1, byElements(builder, negated->getType(), negated,
                      [&](ArrayRef<Value *> element) { return flipSign(builder, element[0]); }));
  }
}

} // namespace cj
