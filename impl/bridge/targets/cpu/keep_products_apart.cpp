// LLVM's code generator for AArch64 fuses a product into a sum if only the sum allows it, so
// __fmul_rn(a, b) + c would lose a rounding. This pass withdraws such a sum's permission, which is
// always sound.
#include "bridge/targets/cpu/cpu.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cj {
namespace {

// The code generator may turn a division by a constant into a product too.
bool mayBeExactProduct(const Value *value) {
  while (const auto *negation = dyn_cast<UnaryOperator>(value)) value = negation->getOperand(0);
  const auto *operation = dyn_cast<Instruction>(value);
  return operation && isa<FPMathOperator>(operation) && !operation->hasAllowContract() &&
         is_contained({Instruction::FMul, Instruction::FDiv}, operation->getOpcode());
}

} // namespace

void keepProductsApart(Function &function) {
  for (Instruction &sum : instructions(function))
    if (is_contained({Instruction::FAdd, Instruction::FSub}, sum.getOpcode()) &&
        any_of(sum.operands(), mayBeExactProduct))
      sum.setHasAllowContract(false);
}

} // namespace cj
