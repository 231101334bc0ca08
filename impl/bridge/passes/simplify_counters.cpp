// Runs LLVM's simplification of induction variables, but only on loops that have a counter with a
// constant stride. On the usual loop that strides by the size of the grid it finds next to nothing,
// and takes a fourteenth of a small compile. Leaving out an optimisation is always sound.
#include "bridge/passes/loops.h"
#include "bridge/passes/passes.h"

#include <llvm/Transforms/Scalar/IndVarSimplify.h>

using namespace llvm;

namespace cj {

PreservedAnalyses SimplifyCounters::run(Loop &loop, LoopAnalysisManager &manager,
                                        LoopStandardAnalysisResults &analyses,
                                        LPMUpdater &updater) {
  if (!hasConstantStride(loop, analyses.SE)) return PreservedAnalyses::all();
  return IndVarSimplifyPass().run(loop, manager, analyses, updater);
}

} // namespace cj
