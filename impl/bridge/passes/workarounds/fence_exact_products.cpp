// When InstCombine moves a negation into or out of a product, it gives the product the flags of the
// operation that used it. The product of __hmul_rn, which must be rounded by itself, could then be
// contracted into a fused multiply-add. This pass keeps such products behind an arithmetic fence,
// which changes no value, for as long as the optimiser runs. Floats and doubles need no fence,
// because their _rn functions are intrinsics.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cj {
namespace {

bool isFence(const Value *value) {
  const auto *call = dyn_cast<IntrinsicInst>(value);
  return call && call->getIntrinsicID() == Intrinsic::arithmetic_fence;
}

} // namespace

void fenceExactProducts(Function &function, bool fence) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (!instruction.getType()->getScalarType()->is16bitFPTy()) continue;
    if (!fence && isFence(&instruction)) {
      replace(instruction, instruction.getOperand(0));
    } else if (fence && instruction.getOpcode() == Instruction::FMul &&
               !instruction.hasAllowContract() && !all_of(instruction.users(), isFence)) {
      Value *fenced = IRBuilder<>(instruction.getNextNode())
                          .CreateArithmeticFence(&instruction, instruction.getType());
      instruction.replaceUsesWithIf(fenced, [&](Use &use) { return use.getUser() != fenced; });
    }
  }
}

} // namespace cj
