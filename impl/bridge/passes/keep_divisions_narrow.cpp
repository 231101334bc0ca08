// In a loop, LLVM's strength reduction sees through the remainder in p[i % 5], and rebuilds it from
// a counter of 64 bits. A GPU needs several times as long for that division. A freeze hides how the
// value came about. It is always sound, and costs no instruction.
#include "bridge/passes/passes.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;

namespace cj {
namespace {

// Strength reduction understands only unsigned divisions, and rebuilds only those by a constant.
bool isNarrowDivision(Instruction &instruction) {
  using namespace PatternMatch;
  const APInt *divisor;
  return match(&instruction, m_CombineOr(m_UDiv(m_Value(), m_APInt(divisor)),
                                         m_URem(m_Value(), m_APInt(divisor)))) &&
         divisor->getBitWidth() <= 32 && !divisor->isPowerOf2();
}

} // namespace

void keepDivisionsNarrow(Function &function) {
  if (function.isDeclaration()) return;
  for (auto cycle = scc_begin(&function); !cycle.isAtEnd(); ++cycle) {
    if (!cycle.hasCycle()) continue;
    for (BasicBlock *block : *cycle)
      for (Instruction &division : make_filter_range(*block, isNarrowDivision)) {
        Value *hidden = IRBuilder<>(division.getNextNode()).CreateFreeze(&division);
        division.replaceUsesWithIf(hidden, [&](Use &use) { return use.getUser() != hidden; });
      }
  }
}

} // namespace cj
