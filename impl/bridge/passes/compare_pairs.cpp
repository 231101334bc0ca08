// A comparison of two pairs of 16-bit floats often becomes a mask, or a pair of ones and zeros.
// LLVM compares and selects each half alone, where PTX has one instruction for the whole mask. This
// pass uses that instruction. It is sound because the instruction knows every one of LLVM's
// predicates that we match, and keeps denormals.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cj {
namespace {

// Returns the mask as a pair of 16-bit integers, or null if the GPU has no instruction for it.
Value *maskOf(IRBuilder<> &builder, Value *condition, unsigned sm) {
  // These are in the order of LLVM's predicates.
  constexpr const char *tests[] = {nullptr, "eq",  "gt",  "ge",  "lt",  "le",  "ne",  "num",
                                   "nan",   "equ", "gtu", "geu", "ltu", "leu", "neu", nullptr};
  auto *comparison = dyn_cast<FCmpInst>(condition);
  auto *type =
      comparison ? dyn_cast<FixedVectorType>(comparison->getOperand(0)->getType()) : nullptr;
  if (!type || type->getNumElements() != 2 || !tests[comparison->getPredicate()]) return nullptr;
  const bool isHalf = type->getElementType()->isHalfTy();
  if (isHalf ? sm < 53 : sm < 90 || !type->getElementType()->isBFloatTy()) return nullptr;
  Type *word = builder.getInt32Ty();
  Value *operands[] = {builder.CreateBitCast(comparison->getOperand(0), word),
                       builder.CreateBitCast(comparison->getOperand(1), word)};
  Value *mask = emitPtx(builder,
                        Twine("set.") + tests[comparison->getPredicate()] + ".u32." +
                            (isHalf ? "f16x2" : "bf16x2") + " $0, $1, $2;",
                        word, operands);
  return builder.CreateBitCast(mask, VectorType::getInteger(type));
}

} // namespace

void comparePairs(Function &function, unsigned sm) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    Type *type = instruction.getType();
    Value *condition = nullptr;
    Constant *kept = nullptr;
    if (!type->isVectorTy() || type->getScalarSizeInBits() != 16 ||
        !match(&instruction,
               m_CombineOr(m_SExt(m_Value(condition)),
                           m_Select(m_Value(condition), m_ImmConstant(kept), m_Zero()))))
      continue;
    IRBuilder<> builder(&instruction);
    Value *mask = maskOf(builder, condition, sm);
    if (!mask) continue;
    if (kept) mask = builder.CreateAnd(mask, builder.CreateBitCast(kept, mask->getType()));
    replace(instruction, builder.CreateBitCast(mask, type));
  }
}

} // namespace cj
