// Gives the loop `do x &= x - 1; while (x)` a counter in the place of x, so that LLVM can work out
// what the loop computes. It does that by itself only for CPUs. This is sound because each trip
// clears one bit, and a loop that starts at 0 makes one trip.
#include "bridge/passes/passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

using namespace llvm;
using namespace llvm::PatternMatch;

namespace cj {
namespace {

bool countTrips(Loop &loop) {
  BasicBlock *block = loop.getHeader();
  BasicBlock *before = loop.getLoopPreheader();
  auto *branch = dyn_cast<BranchInst>(block->getTerminator());
  auto *test =
      branch && branch->isConditional() ? dyn_cast<ICmpInst>(branch->getCondition()) : nullptr;
  if (!before || loop.getNumBlocks() != 1 || !test || !test->isEquality() || !test->hasOneUse() ||
      !match(test->getOperand(1), m_Zero()) ||
      branch->getSuccessor(test->getPredicate() == CmpInst::ICMP_EQ) != block)
    return false;
  // A loop that looks at the bits needs them anyway.
  Value *rest = test->getOperand(0);
  Value *bits;
  if (!match(rest, m_c_And(m_OneUse(m_Add(m_Value(bits), m_AllOnes())), m_Deferred(bits))) ||
      !rest->hasNUses(2) || !bits->hasNUses(2))
    return false;
  auto *phi = dyn_cast<PHINode>(bits);
  if (!phi || phi->getParent() != block || phi->getIncomingValueForBlock(block) != rest)
    return false;

  IRBuilder<> builder(before->getTerminator());
  Value *ones =
      builder.CreateUnaryIntrinsic(Intrinsic::ctpop, phi->getIncomingValueForBlock(before));
  Value *trips = builder.CreateBinaryIntrinsic(
      Intrinsic::umax, builder.CreateZExtOrTrunc(ones, builder.getInt32Ty()), builder.getInt32(1));
  builder.SetInsertPoint(block->begin());
  PHINode *left = builder.CreatePHI(builder.getInt32Ty(), 2);
  builder.SetInsertPoint(branch);
  Value *next = builder.CreateSub(left, builder.getInt32(1));
  left->addIncoming(trips, before);
  left->addIncoming(next, block);
  branch->setCondition(builder.CreateICmp(test->getPredicate(), next, builder.getInt32(0)));
  return true;
}

} // namespace

PreservedAnalyses CountBitLoops::run(Function &function, FunctionAnalysisManager &analyses) {
  bool changed = false;
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    changed |= countTrips(*loop);
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace cj
