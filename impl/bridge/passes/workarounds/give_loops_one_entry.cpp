// A goto or a case label can enter a loop in its middle. NVIDIA's assembler (seen in 13.0) does not
// bring a warp together again after such a loop, but goes on to use the registers that a warp
// shares. NVRTC's code has that fault too. This pass rewrites such loops to have one entry each.
#include "bridge/passes/workarounds/workarounds.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>

using namespace llvm;

namespace cj {

PreservedAnalyses GiveLoopsOneEntry::run(Function &function, FunctionAnalysisManager &analyses) {
  ReversePostOrderTraversal<const Function *> order(&function);
  if (!containsIrreducibleCFG<const BasicBlock *>(order,
                                                  analyses.getResult<LoopAnalysis>(function)))
    return PreservedAnalyses::all();
  // LLVM's pass can redirect only plain branches.
  if (any_of(function, [](BasicBlock &block) { return isa<IndirectBrInst>(block.back()); }))
    return PreservedAnalyses::all();
  analyses.invalidate(function, LowerSwitchPass().run(function, analyses));
  FixIrreduciblePass().run(function, analyses);
  return PreservedAnalyses::none();
}

} // namespace cj
