// On a GPU a call costs registers, and forces whatever its pointer arguments point to into local
// memory. So we inline everything up to a size limit, which needs no cost model and no round of
// optimisation for each helper function.
//
// LLVM does the inlining itself. We leave a call alone if LLVM says that the callee cannot be
// inlined, if a link may replace the callee, or if the two functions treat denormals differently.
#include "bridge/passes/passes.h"

#include <llvm/Analysis/InlineCost.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cj {
namespace {

// These sizes count instructions. A call costs about as much as a function of tinySize.
constexpr size_t tinySize = 30;
constexpr size_t largestCopied = 20000;
constexpr size_t largestCaller = 100000;
// A call through a pointer can become a direct one when its caller is simplified.
constexpr int mostRounds = 4;

// LLVM aligns the copy of a struct argument more than the struct needs. The copy could then not be
// dropped in favour of an original that is less aligned, such as a kernel's parameter.
// Lowering the alignment is sound because the callee was promised no more than the struct's own.
bool inlineCall(CallBase &call) {
  SmallDenseMap<Value *, Align> structs;
  for (unsigned i = 0; i < call.arg_size(); i++)
    if (MaybeAlign needed = call.getParamAlign(i); needed && call.isByValArgument(i))
      structs[call.getArgOperand(i)] = std::max(*needed, structs.lookup(call.getArgOperand(i)));
  size_t copies = 0;
  for (unsigned i = 0; i < call.arg_size(); i++) copies += call.isByValArgument(i);
  if (call.getCalledFunction()->onlyReadsMemory()) copies = 0;
  InlineFunctionInfo info;
  if (!InlineFunction(call, info).isSuccess()) return false;
  for (AllocaInst *copy : ArrayRef(info.StaticAllocas).take_front(copies))
    for (User *user : copy->users())
      if (auto *fill = dyn_cast<MemCpyInst>(user); fill && structs.contains(fill->getRawSource())) {
        copy->setAlignment(structs[fill->getRawSource()]);
        fill->setDestAlignment(copy->getAlign());
      }
  return true;
}

class Inliner {
public:
  Inliner(bool onlyForced, function_ref<void(Function &, bool)> simplify)
      : onlyForced(onlyForced), simplify(simplify) {}

  void visit(Function &function) {
    if (!facts.try_emplace(&function).second) return;
    for (int round = 0; round < mostRounds; round++) {
      SmallVector<CallBase *> calls;
      for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallBase>(&instruction))
          if (Function *callee = call->getCalledFunction(); callee && !callee->isDeclaration())
            calls.push_back(call);
      for (CallBase *call : calls) visit(*call->getCalledFunction());
      if (!inlineInto(function, calls) && round) break;
      simplify(function, function.hasNUsesOrMore(2));
    }
    facts[&function] = {function.getInstructionCount(), isInlineViable(function).isSuccess()};
  }

private:
  // Both stay zero while the function is being visited, so a recursive call is left as it is.
  struct Facts {
    size_t size;
    bool viable;
  };

  bool inlineInto(Function &caller, ArrayRef<CallBase *> calls) {
    size_t size = caller.getInstructionCount();
    bool changed = false;
    // We go backwards, because each inlining splits a block and moves everything after the call.
    for (CallBase *call : reverse(calls)) {
      Function &callee = *call->getCalledFunction();
      Facts known = facts.lookup(&callee);
      bool pays = known.size <= tinySize || (callee.hasLocalLinkage() && callee.hasOneUse()) ||
                  (known.size <= largestCopied && size + known.size <= largestCaller);
      bool wanted = call->hasFnAttr(Attribute::AlwaysInline) || (pays && !onlyForced);
      if (!known.viable || !wanted || call->isNoInline() || callee.isInterposable()) continue;
      if (callee.getDenormalModeF32Raw() != caller.getDenormalModeF32Raw() || !inlineCall(*call))
        continue;
      size += known.size;
      changed = true;
      // We delete a dead callee's body, so that its calls no longer count as uses of other
      // functions.
      if (callee.hasLocalLinkage() && callee.use_empty()) callee.deleteBody();
    }
    return changed;
  }

  bool onlyForced;
  function_ref<void(Function &, bool)> simplify;
  DenseMap<Function *, Facts> facts;
};

} // namespace

void inlineCalls(Module &module, bool onlyForced, function_ref<void(Function &, bool)> simplify) {
  Inliner inliner(onlyForced, simplify);
  for (Function &function : module)
    if (!function.isDeclaration()) inliner.visit(function);
}

} // namespace cj
