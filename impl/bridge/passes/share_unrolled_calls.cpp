// A loop with `#pragma unroll` often applies one large formula to each element of a small array.
// Inlining makes a copy of the formula for every trip. If the formula has branches and the copies
// overflow the instruction cache, the kernel runs many times slower, and takes far longer to
// compile. We leave such a function as a call. That is always sound, and it keeps the results as
// well, because we inline the function after all if a product could be fused across the call.
#include "bridge/passes/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace cj {
namespace {

// Both count instructions. A call costs a formula of 200 instructions a tenth of its speed or more,
// so the copies are better for as long as the instruction cache holds them.
constexpr size_t smallestShared = 256;
constexpr size_t instructionCache = 8192;
constexpr size_t fewestCalls = 4;
constexpr StringLiteral mark = "cudajit-shared";

bool isNumber(const Type *type) { return type->isIntegerTy() || type->isFloatingPointTy(); }

const Function *mathCallee(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  return callee && isInlinedLate(*callee) ? callee : nullptr;
}

bool branches(const Function &function) {
  return function.size() > 1 || any_of(function.front(), mathCallee);
}

// Only an inlined function lets the caller overlap its loads, or keep a value across its stores.
bool onlyComputes(const Instruction &instruction) {
  if (!instruction.mayReadOrWriteMemory() || instruction.isLifetimeStartOrEnd()) return true;
  auto isOwn = [](const Value *address) {
    const Value *object = getUnderlyingObject(address);
    const auto *table = dyn_cast<GlobalVariable>(object);
    return isa<AllocaInst>(object) || (table && table->isConstant());
  };
  if (const auto *copy = dyn_cast<MemTransferInst>(&instruction))
    return isOwn(copy->getDest()) && isOwn(copy->getSource());
  const Value *address = getLoadStorePointerOperand(&instruction);
  return address && isOwn(address);
}

bool mayStayCall(const CallBase &call) {
  const Function *callee = call.getCalledFunction();
  return callee && callee->hasLocalLinkage() && callee != call.getFunction() &&
         !call.isNoInline() && !call.hasFnAttr(Attribute::AlwaysInline) &&
         !isInlinedLate(*callee) && isNumber(call.getType()) && !callee->isVarArg() &&
         all_of(call.args(), [](const Value *each) { return isNumber(each->getType()); }) &&
         branches(*callee) && all_of(instructions(*callee), onlyComputes);
}

bool asksForUnrolling(const Loop &loop) {
  return findOptionMDForLoop(&loop, "llvm.loop.unroll.enable") ||
         findOptionMDForLoop(&loop, "llvm.loop.unroll.full");
}

bool mayFuse(const Value *value, ArrayRef<unsigned> opcodes) {
  const auto *operation = dyn_cast<Instruction>(value);
  return operation && is_contained(opcodes, operation->getOpcode()) &&
         operation->hasAllowContract();
}

bool fusesAcross(const CallBase &call) {
  auto isProduct = [](const Value *each) {
    return mayFuse(each, {Instruction::FMul, Instruction::FNeg});
  };
  auto isAdded = [](const Value &value) {
    return any_of(value.users(), [](const User *each) {
      return mayFuse(each, {Instruction::FAdd, Instruction::FSub, Instruction::FNeg});
    });
  };
  const Function &callee = *call.getCalledFunction();
  return any_of(callee.args(),
                [&](const Argument &each) {
                  return isProduct(call.getArgOperand(each.getArgNo())) && isAdded(each);
                }) ||
         (isAdded(call) && any_of(callee, [&](const BasicBlock &block) {
            const auto *exit = dyn_cast<ReturnInst>(block.getTerminator());
            return exit && isProduct(exit->getReturnValue());
          }));
}

// Inlined copies can fold a constant argument, and share the work on one that they have in common.
bool gainFromInlining(ArrayRef<CallBase *> calls) {
  const Function &callee = *calls.front()->getCalledFunction();
  if (calls.size() < fewestCalls || calls.size() * callee.getInstructionCount() <= instructionCache)
    return true;
  for (const Argument &parameter : callee.args()) {
    SmallPtrSet<const Value *, 16> seen;
    for (const CallBase *call : calls) {
      const Value *given = call->getArgOperand(parameter.getArgNo());
      if (!parameter.use_empty() && (isa<Constant>(given) || !seen.insert(given).second))
        return true;
    }
  }
  return any_of(calls, [](const CallBase *call) { return fusesAcross(*call); });
}

} // namespace

void shareUnrolledCalls(Function &caller, function_ref<void(Function &)> simplify) {
  if (none_of(caller, [](BasicBlock &block) {
        return block.getTerminator()->hasMetadata(LLVMContext::MD_loop);
      }))
    return;
  LoopInfo loops{DominatorTree(caller)};
  for (Instruction &instruction : instructions(caller)) {
    auto *call = dyn_cast<CallBase>(&instruction);
    const Loop *loop = call ? loops.getLoopFor(call->getParent()) : nullptr;
    if (!loop || !asksForUnrolling(*loop) || !mayStayCall(*call)) continue;
    Function &callee = *call->getCalledFunction();
    simplify(callee);
    size_t size = callee.getInstructionCount();
    for (const Instruction &each : instructions(callee))
      if (const Function *math = mathCallee(each)) size += math->getInstructionCount();
    if (size < smallestShared || !branches(callee)) continue;
    call->setIsNoInline();
    call->addFnAttr(Attribute::get(call->getContext(), mark));
  }
}

bool settleSharedCalls(Function &caller) {
  MapVector<Function *, SmallVector<CallBase *>> marked;
  for (Instruction &instruction : instructions(caller))
    if (auto *call = dyn_cast<CallBase>(&instruction); call && call->hasFnAttr(mark)) {
      call->removeFnAttr(mark);
      call->removeFnAttr(Attribute::NoInline);
      marked[call->getCalledFunction()].push_back(call);
    }
  size_t size = marked.empty() ? 0 : caller.getInstructionCount();
  bool changed = false;
  for (auto &[callee, calls] : marked) {
    size_t more = calls.size() * callee->getInstructionCount();
    if (size + more > largestCaller || !gainFromInlining(calls) ||
        callee->getDenormalModeF32Raw() != caller.getDenormalModeF32Raw())
      continue;
    size += more;
    for (CallBase *call : reverse(calls)) {
      InlineFunctionInfo info;
      changed |= InlineFunction(*call, info).isSuccess();
    }
  }
  return changed;
}

} // namespace cj
