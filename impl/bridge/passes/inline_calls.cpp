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
constexpr size_t largestUnfolded = 3000;
// A long chain of calls would be copied once for each link. So we inline it from the bottom only in
// sections of this depth, and then inline the sections from the top.
constexpr unsigned sectionDepth = 24;
// A call through a pointer can become a direct one when its caller is simplified.
constexpr int mostRounds = 4;

// LLVM aligns the copy of a struct argument more than the struct needs. The copy could then not be
// dropped in favour of an original that is less aligned, such as a kernel's parameter.
// Lowering the alignment is sound because the callee was promised no more than the struct's own.
bool inlineCall(CallBase &call, InlineFunctionInfo &info) {
  SmallDenseMap<Value *, Align> structs;
  for (unsigned i = 0; i < call.arg_size(); i++)
    if (MaybeAlign needed = call.getParamAlign(i); needed && call.isByValArgument(i))
      structs[call.getArgOperand(i)] = std::max(*needed, structs.lookup(call.getArgOperand(i)));
  size_t copies = 0;
  for (unsigned i = 0; i < call.arg_size(); i++) copies += call.isByValArgument(i);
  if (call.getCalledFunction()->onlyReadsMemory()) copies = 0;
  if (!InlineFunction(call, info).isSuccess()) return false;
  for (AllocaInst *copy : ArrayRef(info.StaticAllocas).take_front(copies))
    for (User *user : copy->users())
      if (auto *fill = dyn_cast<MemCpyInst>(user); fill && structs.contains(fill->getRawSource())) {
        copy->setAlignment(structs[fill->getRawSource()]);
        fill->setDestAlignment(copy->getAlign());
      }
  return true;
}

// LLVM reports only the first reason for which it would not inline a function. These are the others
// that can arise in a kernel.
bool cannotBeCopied(const Function &function) {
  return function.isVarArg() ||
         any_of(function, [](const BasicBlock &block) { return block.hasAddressTaken(); });
}

class Inliner {
public:
  Inliner(bool onlyForced, function_ref<void(Function &)> prepare,
          function_ref<void(Function &, bool)> simplify)
      : onlyForced(onlyForced), prepare(prepare), simplify(simplify) {}

  void visit(Function &function) {
    if (!facts.try_emplace(&function).second) return;
    for (int round = 0; round < mostRounds; round++) {
      SmallVector<CallBase *> calls;
      for (Instruction &instruction : instructions(function))
        if (auto *call = dyn_cast<CallBase>(&instruction))
          if (Function *callee = call->getCalledFunction(); callee && !callee->isDeclaration())
            calls.push_back(call);
      for (CallBase *call : calls) visit(*call->getCalledFunction());
      if (prepare && !round && !calls.empty()) prepare(function);
      if (!inlineInto(function, calls) && round) break;
      simplify(function, function.hasNUsesOrMore(2));
    }
    Facts &known = facts[&function];
    known.size = function.getInstructionCount();
    InlineResult viable = isInlineViable(function);
    known.viable = viable.isSuccess();
    known.recursive = !known.viable && StringRef(viable.getFailureReason()) == "recursive call";
  }

private:
  struct Facts {
    // These two stay zero while the function is being visited, so a recursive call is left as it
    // is.
    size_t size;
    bool viable;
    bool recursive; // it calls itself
    unsigned depth; // of the calls that were inlined into it
  };

  static bool isUsedOnce(const Function &function) {
    return function.hasLocalLinkage() && function.hasOneUse();
  }

  // Whether this function is sure to be inlined in turn. A __restrict__ parameter must see all
  // barriers before that happens.
  [[nodiscard]] static bool mayLeaveCalls(Function &function) {
    const auto *call = isUsedOnce(function) ? dyn_cast<CallBase>(function.user_back()) : nullptr;
    return call && call->getCalledFunction() == &function && !call->isNoInline() &&
           none_of(function.args(), [](Argument &each) { return each.hasNoAliasAttr(); });
  }

  bool inlineInto(Function &caller, SmallVector<CallBase *> &calls) {
    size_t size = caller.getInstructionCount();
    bool changed = false;
    const bool leaves = !onlyForced && mayLeaveCalls(caller);
    // We go backwards, because each inlining splits a block and moves everything after the call.
    while (!calls.empty()) {
      CallBase *call = calls.pop_back_val();
      Function &callee = *call->getCalledFunction();
      Facts known = facts.lookup(&callee);
      if (!onlyForced && isInlinedLate(callee) && !isInlinedLate(caller)) {
        // Clang marks every call so, and LLVM merges no such calls across blocks.
        call->removeFnAttr(Attribute::Convergent);
        continue;
      }
      if (leaves && known.depth >= sectionDepth && isUsedOnce(callee)) continue;
      bool pays = known.size <= tinySize || isUsedOnce(callee) ||
                  (known.size <= largestCopied && size + known.size <= largestCaller);
      bool wanted = call->hasFnAttr(Attribute::AlwaysInline) || (pays && !onlyForced);
      // A constant argument often decides the recursion, so we unfold such a call once.
      bool unfolds = known.recursive && known.size <= largestUnfolded && !onlyForced &&
                     !cannotBeCopied(callee) &&
                     any_of(call->args(), IsaPred<ConstantInt, ConstantFP>);
      if (!(known.viable || unfolds) || !wanted || call->isNoInline() || callee.isInterposable())
        continue;
      InlineFunctionInfo info;
      if (callee.getDenormalModeF32Raw() != caller.getDenormalModeF32Raw() ||
          !inlineCall(*call, info))
        continue;
      facts[&caller].depth = std::max(facts[&caller].depth, known.depth + 1);
      size += known.size;
      changed = true;
      // We delete a dead callee's body, so that its calls no longer count as uses of other
      // functions.
      if (callee.hasLocalLinkage() && callee.use_empty()) callee.deleteBody();
      for (CallBase *inner : info.InlinedCallSites)
        if (inner->getCalledFunction() == &callee) inner->setIsNoInline();
      for (CallBase *inner : info.InlinedCallSites)
        if (Function *section = inner->getCalledFunction();
            section && isUsedOnce(*section) && facts.lookup(section).depth >= sectionDepth)
          calls.push_back(inner);
    }
    return changed;
  }

  bool onlyForced;
  function_ref<void(Function &)> prepare;
  function_ref<void(Function &, bool)> simplify;
  DenseMap<Function *, Facts> facts;
};

} // namespace

void inlineCalls(Module &module, bool onlyForced, function_ref<void(Function &)> prepare,
                 function_ref<void(Function &, bool)> simplify) {
  Inliner inliner(onlyForced, prepare, simplify);
  for (Function &function : module)
    if (!function.isDeclaration()) inliner.visit(function);
}

} // namespace cj
