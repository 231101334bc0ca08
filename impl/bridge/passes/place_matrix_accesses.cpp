// Tells the loads and stores of matrix fragments which memory they are in. LLVM infers that for
// plain accesses only. It is sound because it acts only when every object that the address can come
// from lies in that memory.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cj {

PreservedAnalyses PlaceMatrixAccesses::run(Function &function, FunctionAnalysisManager &) {
  bool changed = false;
  for (Instruction &instruction : instructions(function)) {
    auto *call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !call->getCalledFunction()->getName().starts_with("llvm.nvvm.wmma.")) continue;
    Value *address = call->getArgOperand(0);
    if (address->getType() != PointerType::getUnqual(function.getContext())) continue;
    SmallVector<const Value *, 2> objects;
    getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
    bool shared = all_of(objects, [](const Value *object) { return isShared(*object); });
    if (!shared && !(isKernel(function) && all_of(objects, isGlobalInKernel))) continue;
    IRBuilder<> builder(call);
    Type *placed =
        builder.getPtrTy(shared ? NVPTXAS::ADDRESS_SPACE_SHARED : NVPTXAS::ADDRESS_SPACE_GLOBAL);
    call->setArgOperand(0, builder.CreateAddrSpaceCast(address, placed));
    call->setCalledFunction(
        Intrinsic::getOrInsertDeclaration(function.getParent(), call->getIntrinsicID(), placed));
    changed = true;
  }
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace cj
