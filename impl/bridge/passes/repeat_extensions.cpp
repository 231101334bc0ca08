// If one arm of a branch extends an index that is also needed after the branch, GVN extends it in
// the other arm too and joins the two with a phi. That saves nothing, and it hides from later
// passes how the address relates to its neighbours. This pass extends the index again after the
// branch.
//
// It is sound because every arm extends the same value, which therefore exists where they join.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cj {
namespace {

// Returns one of the extensions if they are all alike.
Instruction *commonExtension(PHINode &phi) {
  auto *first =
      phi.getNumIncomingValues() ? dyn_cast<Instruction>(phi.getIncomingValue(0)) : nullptr;
  if (!isa_and_present<SExtInst, ZExtInst>(first)) return nullptr;
  auto isAlike = [&](const Value *value) {
    const auto *other = dyn_cast<Instruction>(value);
    return other && other->isIdenticalToWhenDefined(first);
  };
  return all_of(phi.incoming_values(), isAlike) ? first : nullptr;
}

} // namespace

PreservedAnalyses RepeatExtensions::run(Function &function, FunctionAnalysisManager &) {
  bool changed = false;
  for (BasicBlock &block : function)
    for (PHINode &phi : make_early_inc_range(block.phis())) {
      Instruction *extension = commonExtension(phi);
      if (!extension) continue;
      Instruction *again = extension->clone();
      for (Value *other : phi.incoming_values()) again->andIRFlags(other);
      again->insertBefore(block.getFirstInsertionPt());
      replace(phi, again);
      changed = true;
    }
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace cj
