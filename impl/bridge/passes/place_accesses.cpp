// Tells loads and stores which memory they are in, unless it is local memory. Alias analysis then
// knows, for example, that a store to shared memory leaves global memory alone.
//
// LLVM's pass does the work, but it is sound only for objects that stay where they are. Local ones
// may not: the optimiser replaces a local array that is only read with the constant or the
// parameter that it was copied from, and the inliner does the same for a struct that is passed by
// value. An access that was marked as local would then use the address in the wrong memory. So we
// hide local objects behind a freeze while LLVM's pass runs. The code generator places them later.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

using namespace llvm;

namespace cj {

PreservedAnalyses PlaceAccesses::run(Function &function, FunctionAnalysisManager &analyses) {
  SmallVector<WeakVH> covers;
  auto hide = [&](Value &local, BasicBlock::iterator where) {
    auto *cover = new FreezeInst(&local, "", where);
    local.replaceUsesWithIf(cover, [&](Use &use) {
      return use.getUser() != cover && !cast<Instruction>(use.getUser())->isLifetimeStartOrEnd();
    });
    covers.emplace_back(cover);
  };
  for (Argument &parameter : function.args())
    if (parameter.hasByValAttr() && !isKernel(function))
      hide(parameter, function.getEntryBlock().begin());
  for (Instruction &instruction : instructions(function))
    if (isa<AllocaInst>(instruction)) hide(instruction, std::next(instruction.getIterator()));

  PreservedAnalyses preserved = InferAddressSpacesPass().run(function, analyses);
  for (Value *each : covers)
    if (auto *cover = cast_or_null<FreezeInst>(each)) replace(*cover, cover->getOperand(0));
  return preserved;
}

} // namespace cj
