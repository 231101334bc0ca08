// Formulas often repeat a term such as exp(-a / t). Two calls with the same arguments are easily
// seen to be one value, but two inlined copies are not if they have branches. So inlineCalls leaves
// such math functions alone, and this pass inlines them once the repeated calls have been merged.
#include "bridge/passes/passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cj {

bool isInlinedLate(const Function &function) {
  return function.getName().starts_with("__nv_") && function.hasLocalLinkage() &&
         function.doesNotAccessMemory() && !function.isConvergent() && function.size() > 1 &&
         !function.hasFnAttribute(Attribute::NoInline) && function.doesNotRecurse();
}

bool inlineMathCalls(Function &function) {
  SmallVector<CallBase *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction))
      if (const Function *callee = call->getCalledFunction();
          callee && isInlinedLate(*callee) && !call->isNoInline() &&
          callee->getDenormalModeF32Raw() == function.getDenormalModeF32Raw())
        calls.push_back(call);
  size_t size = calls.empty() ? 0 : function.getInstructionCount();
  // We go backwards, because each inlining splits a block and moves everything after the call.
  for (CallBase *call : reverse(calls)) {
    size += call->getCalledFunction()->getInstructionCount();
    InlineFunctionInfo info;
    if (size <= largestCaller) InlineFunction(*call, info);
  }
  return !calls.empty();
}

} // namespace cj
