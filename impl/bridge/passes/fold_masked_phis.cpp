// LLVM looks only one instruction past a phi for known bits, so it misses that a position which a
// loop advanced by whole blocks is at the start of a block. This pass folds `phi & mask` to zero.
// It is sound because it proves that for every value that the phi can take.
#include "bridge/passes/passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cj {

PreservedAnalyses FoldMaskedPhis::run(Function &function, FunctionAnalysisManager &) {
  using namespace PatternMatch;
  bool changed = false;
  for (Instruction &instruction : instructions(function)) {
    Value *operand = nullptr;
    const APInt *mask = nullptr;
    if (!match(&instruction, m_And(m_Value(operand), m_APInt(mask))) || !isa<PHINode>(operand) ||
        !all_of(cast<PHINode>(operand)->incoming_values(), [&](const Value *value) {
          return MaskedValueIsZero(value, *mask, function.getDataLayout());
        }))
      continue;
    instruction.replaceAllUsesWith(Constant::getNullValue(instruction.getType()));
    changed = true;
  }
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace cj
