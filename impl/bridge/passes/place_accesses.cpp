// Tells loads and stores which memory they are in, unless it is local memory. Alias analysis then
// knows, for example, that a store to shared memory leaves global memory alone.
//
// LLVM's pass does the work, but it is sound only for objects that stay where they are. Local ones
// may not: the optimiser replaces a local array that is only read with the constant or the
// parameter that it was copied from, and the inliner does the same for a struct that is passed by
// value. An access that was marked as local would then use the address in the wrong memory. So we
// hide local objects behind a freeze while LLVM's pass runs. The code generator places them later.
//
// We hide those constants too. They have no address space until code is generated, and LLVM's pass
// crashes if an offset from one meets a pointer that has an address space.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

using namespace llvm;

namespace cj {
namespace {

bool pointsToUnplacedVariable(const Value *value) {
  if (!isa<Constant>(value) || !value->getType()->isPointerTy()) return false;
  const auto *variable = dyn_cast<GlobalVariable>(getUnderlyingObject(value));
  return variable && variable->getAddressSpace() == NVPTXAS::ADDRESS_SPACE_GENERIC;
}

} // namespace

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
  // A phi must have one value for each block, so each constant gets one cover.
  SmallDenseMap<Value *, Value *> hidden;
  for (Instruction &instruction : instructions(function)) {
    if (!isa<GetElementPtrInst, PHINode, SelectInst>(instruction)) continue;
    for (Use &operand : instruction.operands()) {
      if (!pointsToUnplacedVariable(operand)) continue;
      Value *&cover = hidden[operand];
      if (!cover)
        cover = covers.emplace_back(new FreezeInst(operand, "", function.getEntryBlock().begin()));
      operand = cover;
    }
  }

  PreservedAnalyses preserved = InferAddressSpacesPass().run(function, analyses);
  for (Value *each : covers)
    if (auto *cover = cast_or_null<FreezeInst>(each)) replace(*cover, cover->getOperand(0));
  return preserved;
}

} // namespace cj
