// Clang compiles `float4 v = inside ? *p : zero` as a choice between two addresses, followed by one
// copy. If one of them is a local variable, LLVM later makes a branch for each member, and the
// members can no longer be loaded together. This pass reads the value in each arm instead.
//
// It is sound because nothing writes to memory between the end of the arm and the copy.
#include "bridge/passes/passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cj {
namespace {

// A larger struct is not loaded with a few vector instructions anyway.
constexpr uint64_t mostBytes = 64;

// Returns the copy that is the only use of this choice, if it may be made earlier.
MemCpyInst *movableCopyFrom(PHINode &choice) {
  auto *copy = choice.hasOneUse() ? dyn_cast<MemCpyInst>(choice.user_back()) : nullptr;
  if (!copy || copy->getRawSource() != &choice || copy->getParent() != choice.getParent() ||
      copy->isVolatile() || !isa<ConstantInt>(copy->getLength()) ||
      cast<ConstantInt>(copy->getLength())->getZExtValue() > mostBytes)
    return nullptr;
  auto isLocal = [](Value *address) {
    const Value *object = getUnderlyingObject(address);
    return isa<AllocaInst>(object) && object->getType() == address->getType();
  };
  auto onlyLeadsHere = [](BasicBlock *arm) { return arm->getSingleSuccessor() != nullptr; };
  auto hasEffects = [](Instruction &each) { return each.mayHaveSideEffects(); };
  return any_of(choice.incoming_values(), isLocal) && all_of(choice.blocks(), onlyLeadsHere) &&
                 std::none_of(choice.getIterator(), copy->getIterator(), hasEffects)
             ? copy
             : nullptr;
}

} // namespace

void copyInBranches(Function &function) {
  for (BasicBlock &block : function)
    for (PHINode &choice : make_early_inc_range(block.phis())) {
      MemCpyInst *copy = movableCopyFrom(choice);
      if (!copy) continue;
      IRBuilder<> builder(&function.front().front());
      const uint64_t size = cast<ConstantInt>(copy->getLength())->getZExtValue();
      const Align alignment = copy->getSourceAlign().valueOrOne();
      AllocaInst *value = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size));
      value->setAlignment(alignment);
      for (auto [address, arm] : zip(choice.incoming_values(), choice.blocks())) {
        builder.SetInsertPoint(arm->getTerminator());
        builder.CreateMemCpy(value, alignment, address, alignment, size)
            ->setDebugLoc(copy->getDebugLoc());
      }
      copy->setSource(value);
      choice.eraseFromParent();
    }
}

} // namespace cj
