// Formulas often repeat a term such as exp(-a / t). Two calls with the same arguments are easily
// seen to be one value, but two inlined copies are not if they have branches. So inlineCalls leaves
// such math functions alone, and this pass inlines them once the repeated calls have been merged.
// By then an exponent may have become a constant that needs no logarithm, or a base a constant
// whose logarithm we can fold.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cj {
namespace {

// Returns the result of a call of pow if at most one product gives it exactly, and otherwise null.
Value *simplePower(CallBase &call) {
  using namespace PatternMatch;
  if (!is_contained({"__nv_pow", "__nv_powf", "__nv_powi", "__nv_powif"},
                    call.getCalledFunction()->getName()))
    return nullptr;
  Value *base = call.getArgOperand(0);
  Value *exponent = call.getArgOperand(1);
  if (match(exponent, m_CombineOr(m_AnyZeroFP(), m_ZeroInt())))
    return ConstantFP::get(call.getType(), 1);
  if (match(exponent, m_CombineOr(m_FPOne(), m_One()))) return base;
  if (match(exponent, m_CombineOr(m_SpecificFP(2), m_SpecificInt(2))))
    return IRBuilder<>(&call).CreateFMul(base, base);
  return nullptr;
}

bool takesLogarithmOfConstant(const CallBase &call) {
  const auto *first = dyn_cast<ConstantFP>(call.getArgOperand(0));
  return first && first->getValue().isNormal() && !first->isNegative() &&
         is_contained({"__nv_pow", "__nv_powf", "__nv_powi", "__nv_powif", "__nv_log", "__nv_log2",
                       "__nv_log10"},
                      call.getCalledFunction()->getName());
}

// LLVM cannot fold the GPU's approximate instructions. Our logarithms use them only for first
// guesses that they then refine, so exact operations serve as well, and those fold.
Function *withExactGuesses(Function &function) {
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(&function, copies);
  for (Instruction &instruction : make_early_inc_range(instructions(*copy))) {
    auto *guess = dyn_cast<IntrinsicInst>(&instruction);
    if (!guess) continue;
    IRBuilder<> builder(guess);
    Intrinsic::ID id = guess->getIntrinsicID();
    if (id == Intrinsic::nvvm_lg2_approx_ftz_f)
      replace(*guess, builder.CreateUnaryIntrinsic(Intrinsic::log2, guess->getArgOperand(0)));
    else if (id == Intrinsic::nvvm_rcp_approx_ftz_f || id == Intrinsic::nvvm_rcp_approx_ftz_d)
      replace(*guess,
              builder.CreateFDiv(ConstantFP::get(guess->getType(), 1), guess->getArgOperand(0)));
  }
  return copy;
}

} // namespace

bool isInlinedLate(const Function &function) {
  return function.getName().starts_with("__nv_") && function.hasLocalLinkage() &&
         function.doesNotAccessMemory() && !function.isConvergent() && function.size() > 1 &&
         !function.hasFnAttribute(Attribute::NoInline) && function.doesNotRecurse();
}

bool inlineMathCalls(Function &function, const LoopInfo *loops) {
  SmallVector<CallBase *> calls;
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallBase>(&instruction))
      if (const Function *callee = call->getCalledFunction();
          callee && isInlinedLate(*callee) && !call->isNoInline() &&
          (!loops || loops->getLoopFor(call->getParent())) &&
          callee->getDenormalModeF32Raw() == function.getDenormalModeF32Raw())
        calls.push_back(call);
  size_t size = calls.empty() ? 0 : function.getInstructionCount();
  // We go backwards, because each inlining splits a block and moves everything after the call.
  for (CallBase *call : reverse(calls)) {
    if (Value *result = simplePower(*call)) {
      replace(*call, result);
      continue;
    }
    size += call->getCalledFunction()->getInstructionCount();
    if (size > largestCaller) continue;
    Function *exact =
        takesLogarithmOfConstant(*call) ? withExactGuesses(*call->getCalledFunction()) : nullptr;
    if (exact) call->setCalledFunction(exact);
    InlineFunctionInfo info;
    InlineFunction(*call, info);
    if (exact && exact->use_empty()) exact->eraseFromParent();
  }
  return !calls.empty();
}

} // namespace cj
