// LLVM's code generator turns `a && b ? x : y` into two selections, which suits a processor with
// one flag register. A GPU joins conditions almost for free, and pays for each selection. This pass
// writes the joining as inline assembly, which LLVM cannot take apart. The value stays the same.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cj {

void keepJoinedConditions(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *select = dyn_cast<SelectInst>(&instruction);
    auto *condition = select ? dyn_cast<Instruction>(select->getCondition()) : nullptr;
    if (!condition || select->getType()->isIntOrIntVectorTy(1) ||
        !condition->getType()->isIntegerTy())
      continue;
    Value *left = nullptr;
    Value *right = nullptr;
    bool both = match(condition, m_LogicalAnd(m_Value(left), m_Value(right)));
    if (!condition->hasOneUse() ||
        !(both || match(condition, m_LogicalOr(m_Value(left), m_Value(right)))))
      continue;
    IRBuilder<> builder(condition);
    replace(*condition, emitPtx(builder, Twine(both ? "and" : "or") + ".pred $0, $1, $2;",
                                condition->getType(), {left, right}));
  }
}

} // namespace cj
