// NVIDIA's assembler (seen in 13.0) assumes that a warp which enters a recursive function together
// also leaves it together. If its threads recurse to different depths they may not, and the next
// __syncthreads() then lets other warps pass too early. NVRTC's code has that fault too.
//
// The assembler drops the assumption for a function that can sleep. So this pass adds a sleep that
// never runs, because a thread's own lane mask is never zero.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cj {
namespace {

// Before sm_70 there is no sleep, and the threads of a warp are not scheduled apart.
constexpr unsigned firstWithSleep = 70;

bool mayRecurse(const Function &function) {
  return !isKernel(function) && !function.doesNotRecurse() &&
         any_of(instructions(function), [](const Instruction &instruction) {
           const auto *call = dyn_cast<CallInst>(&instruction);
           return call && !call->isInlineAsm() && !call->getIntrinsicID();
         });
}

} // namespace

void markRecursionDivergent(Function &function, unsigned sm) {
  if (sm < firstWithSleep || !mayRecurse(function)) return;
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  builder.CreateCall(InlineAsm::get(FunctionType::get(builder.getVoidTy(), false),
                                    "{ .reg .b32 own; .reg .pred never; mov.u32 own, %lanemask_eq; "
                                    "setp.eq.b32 never, own, 0; @never nanosleep.u32 0; }",
                                    "", /*hasSideEffects=*/true));
}

} // namespace cj
