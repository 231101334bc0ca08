// Applies --prec-div=false and --prec-sqrt=false. LLVM's own switches for them are global to the
// process, so this pass writes the approximate instructions into the IR instead.
//
// This is sound because the user asked for it. The pass must run before the math library is linked,
// because the library relies on exact division and square roots.
#include "bridge/passes/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cj {
namespace {

Intrinsic::ID approximation(const Instruction &instruction, const cj_bridge_lowering &lowering) {
  if (!instruction.getType()->isFloatTy()) return Intrinsic::not_intrinsic;
  if (instruction.getOpcode() == Instruction::FDiv && lowering.division != CJ_DIVIDE_IEEE)
    return lowering.division == CJ_DIVIDE_FULL_RANGE ? Intrinsic::nvvm_div_full
                                                     : Intrinsic::nvvm_div_approx_f;
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (call && call->getIntrinsicID() == Intrinsic::sqrt && lowering.approximate_sqrt)
    return Intrinsic::nvvm_sqrt_approx_f;
  return Intrinsic::not_intrinsic;
}

} // namespace

void approximateDivision(Function &function, const cj_bridge_lowering &lowering) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    Intrinsic::ID id = approximation(instruction, lowering);
    if (id == Intrinsic::not_intrinsic) continue;
    SmallVector<Value *, 2> operands(instruction.operands());
    if (isa<CallInst>(instruction)) operands.pop_back(); // the callee
    instruction.replaceAllUsesWith(IRBuilder<>(&instruction).CreateIntrinsic(id, {}, operands));
    instruction.eraseFromParent();
  }
}

} // namespace cj
