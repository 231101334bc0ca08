// The code generator drops the memory ordering of a read-modify-write (LLVM's report 176015), moves
// plain accesses across an acquiring load (208631), and cannot compile a signal fence (185883).
// CUDA's own atomics are relaxed, so this concerns only Clang's __atomic built-in functions.
//
// This pass makes such an operation a relaxed one between fences, which is at least as strong.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

using namespace llvm;

namespace cj {
namespace {

template <class Atomic> void fence(Atomic *atomic) {
  AtomicOrdering order = atomic ? atomic->getOrdering() : AtomicOrdering::NotAtomic;
  if (!isStrongerThanMonotonic(order)) return;
  atomic->setOrdering(AtomicOrdering::Monotonic);
  if (isReleaseOrStronger(order))
    IRBuilder<>(atomic).CreateIntrinsic(Intrinsic::nvvm_membar_sys, {});
  if (isAcquireOrStronger(order))
    IRBuilder<>(atomic->getNextNode()).CreateIntrinsic(Intrinsic::nvvm_membar_sys, {});
}

} // namespace

void fenceOrderedAtomics(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (!instruction.isAtomic()) continue;
    fence(dyn_cast<AtomicRMWInst>(&instruction));
    fence(dyn_cast<LoadInst>(&instruction));
    fence(dyn_cast<StoreInst>(&instruction));
    if (!isa<FenceInst>(instruction) ||
        getAtomicSyncScopeID(&instruction) != SyncScope::SingleThread)
      continue;
    IRBuilder<> builder(&instruction);
    builder.CreateCall(
        InlineAsm::get(FunctionType::get(builder.getVoidTy(), false), "", "~{memory}", true));
    instruction.eraseFromParent();
  }
}

} // namespace cj
