// PTX must declare a variable before an initial value refers to it. LLVM's printer sees to that,
// but takes the variables that one value refers to in the order of their addresses in its own
// memory, so the PTX differs from run to run. This pass puts them first, which leaves the printer
// nothing to move. The order of a module's variables has no meaning.
#include "bridge/passes/workarounds/workarounds.h"

#include <llvm/ADT/SmallPtrSet.h>

using namespace llvm;

namespace cj {

// A linked list of variables can be longer than the stack is deep, so this does not recurse.
void orderVariables(Module &module) {
  SmallPtrSet<Constant *, 32> seen;
  SmallVector<GlobalVariable *> order;
  SmallVector<std::pair<Constant *, unsigned>> path; // each with the next operand to look at
  for (GlobalVariable &root : module.globals()) {
    if (seen.insert(&root).second) path.emplace_back(&root, 0);
    while (!path.empty()) {
      auto [value, next] = path.back();
      if (next == value->getNumOperands()) {
        if (auto *variable = dyn_cast<GlobalVariable>(value)) order.push_back(variable);
        path.pop_back();
        continue;
      }
      path.back().second++;
      auto *part = dyn_cast<Constant>(value->getOperand(next));
      if (part && !isa<Function, ConstantData>(part) && seen.insert(part).second)
        path.emplace_back(part, 0);
    }
  }
  for (GlobalVariable *variable : order) {
    module.removeGlobalVariable(variable);
    module.insertGlobalVariable(variable);
  }
}

} // namespace cj
