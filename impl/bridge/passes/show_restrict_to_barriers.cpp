// LLVM assumes that no call can reach the memory behind a __restrict__ parameter unless it is given
// the pointer. It therefore moves accesses across __syncthreads, __syncwarp and fences, although
// other threads use the same memory through their own copy of that pointer.
//
// This pass marks such a parameter with llvm.fake.use. LLVM then assumes that the pointer has
// escaped, so that any call may use it, but still that no other pointer of the function aliases it.
// The pass only takes knowledge away, so it is sound.
//
// A kernel's parameter that is only read keeps its full promise, as under NVRTC: no thread of the
// kernel writes through it.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cj {
namespace {

bool isMark(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == Intrinsic::fake_use;
}

bool maySynchronize(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && !call->onlyReadsMemory() && !call->onlyAccessesInaccessibleMemOrArgMem();
}

} // namespace

// An inlined function's __restrict__ survives as alias metadata, which the inliner did not put on
// the function's barriers. So its marks are no longer needed.
void forgetInlinedRestrictMarks(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (isMark(instruction)) instruction.eraseFromParent();
}

void showRestrictToBarriers(Function &function) {
  auto isRestrict = [](Argument &each) { return each.hasNoAliasAttr() && !each.hasByValAttr(); };
  if (none_of(function.args(), isRestrict) || none_of(instructions(function), maySynchronize))
    return;
  IRBuilder<> builder(&function.getEntryBlock(),
                      function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (Argument &argument : make_filter_range(function.args(), isRestrict))
    if (!isKernel(function) || !allUsesOfAddress(argument, onlyReadsThrough))
      builder.CreateCall(
          Intrinsic::getOrInsertDeclaration(function.getParent(), Intrinsic::fake_use), &argument);
}

void dropMarkedRestrict(Function &function) {
  for (Argument &argument : function.args())
    if (any_of(argument.users(), [](User *user) { return isMark(*cast<Instruction>(user)); }))
      argument.removeAttr(Attribute::NoAlias);
  forgetInlinedRestrictMarks(function);
}

} // namespace cj
