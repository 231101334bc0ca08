// A chain of `else if` ends in a chain of empty blocks. LLVM merges them from the inside, once they
// have phis, and moves every earlier branch each time. This pass removes them from the outside
// while they have none. It is sound because a jump to a block that only jumps on can go there
// directly.
#include "bridge/passes/passes.h"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cj {

void skipEmptyBlocks(Function &function) {
  // A shorter chain costs LLVM little.
  constexpr size_t manyBlocks = 100;
  if (function.size() < manyBlocks) return;
  SmallPtrSet<const BasicBlock *, 32> later;
  const SmallVector<BasicBlock *> blocks(make_pointer_range(function));
  for (BasicBlock &block : make_pointee_range(reverse(blocks))) {
    auto *jump = dyn_cast<BranchInst>(&block.front());
    // A jump backwards belongs to a loop, whose shape we leave alone.
    if (jump && !block.isEntryBlock() && jump->isUnconditional() &&
        later.contains(jump->getSuccessor(0)) && !isa<PHINode>(jump->getSuccessor(0)->front()) &&
        !block.hasAddressTaken() && !jump->hasMetadata(LLVMContext::MD_loop)) {
      block.replaceAllUsesWith(jump->getSuccessor(0));
      block.eraseFromParent();
    } else {
      later.insert(&block);
    }
  }
}

} // namespace cj
