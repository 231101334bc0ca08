// Fuses multiplications with additions now, and forbids fusing later. All kernels that are
// specialised from this module then round in the same way.
//
// This is sound because only operations that Clang marked as contractable are fused.
#include "bridge/passes/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cj {
namespace {

// Returns the sum of `product` and `rest` as one operation, or null if `product` cannot be fused.
Value *fuse(IRBuilder<> &builder, Value *product, bool negateProduct, Value *rest,
            bool negateRest) {
  using namespace PatternMatch;
  negateProduct ^= match(product, m_FNeg(m_Value(product)));
  Value *left = nullptr;
  Value *right = nullptr;
  if (!match(product, m_FMul(m_Value(left), m_Value(right))) ||
      !cast<FPMathOperator>(product)->hasAllowContract())
    return nullptr;
  if (negateProduct) left = builder.CreateFNeg(left);
  return builder.CreateFMA(left, right, negateRest ? builder.CreateFNeg(rest) : rest);
}

} // namespace

void settleRounding(Module &module) {
  for (Function &function : module) {
    for (Instruction &sum : make_early_inc_range(instructions(function))) {
      bool subtracts = sum.getOpcode() == Instruction::FSub;
      if ((!subtracts && sum.getOpcode() != Instruction::FAdd) || !sum.hasAllowContract()) continue;
      IRBuilder<> builder(&sum);
      Value *fused = fuse(builder, sum.getOperand(0), false, sum.getOperand(1), subtracts);
      if (!fused) fused = fuse(builder, sum.getOperand(1), subtracts, sum.getOperand(0), false);
      if (!fused) continue;
      sum.replaceAllUsesWith(fused);
      sum.eraseFromParent();
    }
    for (Instruction &instruction : instructions(function))
      if (isa<FPMathOperator>(instruction)) instruction.setHasAllowContract(false);
  }
}

} // namespace cj
