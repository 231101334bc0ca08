// Unrolls loops such as `for (i = first; i < n; i += stride)`, where the stride is not a constant.
//
// LLVM's unroller would first divide to get the trip count, which costs more than the whole loop
// if it makes only a trip or two, as many do. We put an unrolled copy before the loop instead. The
// copy runs while the counter is several strides away from its bound, and the loop makes the trips
// that are left. That is sound because the exit tests that the copy leaves out could not have
// succeeded.
#include "bridge/passes/loops.h"
#include "bridge/passes/passes.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace cj {
namespace {

// The loop goes on while `counter goesOn bound` holds at the end of a trip.
struct Plan {
  Loop *loop;
  unsigned copies;
  CmpInst::Predicate goesOn;
  Value *counter;
  Value *bound;
  // These two are computed before the loop. `before` is one stride short of the counter's first
  // value.
  Value *before;
  Value *stride;
};

// Looks among the values that enter the loop, because LLVM's expander would compute an expression
// from new counters of the loops around it.
Value *findOnEntry(const Loop &loop, const Value &counter, const SCEV &wanted,
                   ScalarEvolution &evolution) {
  IRBuilder<> builder(loop.getLoopPreheader()->getTerminator());
  Type *type = wanted.getType();
  for (PHINode &phi : loop.getHeader()->phis()) {
    if (!phi.getType()->isIntegerTy() || !impliesPoison(&phi, &counter)) continue;
    Value *initial = phi.getIncomingValueForBlock(builder.GetInsertBlock());
    const SCEV *known = evolution.getSCEV(initial);
    if (evolution.getTruncateOrSignExtend(known, type) == &wanted)
      return builder.CreateSExtOrTrunc(initial, type);
    if (evolution.getTruncateOrZeroExtend(known, type) == &wanted)
      return builder.CreateZExtOrTrunc(initial, type);
  }
  return nullptr;
}

// Returns a plan without `before` and `stride` if the loop counts an integer up to a bound.
std::optional<Plan> readExitTest(Loop &loop, unsigned copies) {
  ICmpInst *test = loop.getLatchCmpInst();
  if (!test || loop.getExitingBlock() != loop.getLoopLatch() ||
      !test->getOperand(0)->getType()->isIntegerTy())
    return {};
  Plan plan{&loop, copies, test->getPredicate(), test->getOperand(0), test->getOperand(1), {}, {}};
  if (loop.getLoopLatch()->getTerminator()->getSuccessor(0) != loop.getHeader())
    plan.goesOn = CmpInst::getInversePredicate(plan.goesOn);
  if (loop.isLoopInvariant(plan.counter)) {
    std::swap(plan.counter, plan.bound);
    plan.goesOn = CmpInst::getSwappedPredicate(plan.goesOn);
  }
  if (!loop.isLoopInvariant(plan.bound) ||
      !(ICmpInst::isLT(plan.goesOn) || ICmpInst::isLE(plan.goesOn)))
    return {};
  return plan;
}

std::optional<Plan> planFor(Loop &loop, unsigned copies, ScalarEvolution &evolution) {
  std::optional<Plan> read = readExitTest(loop, copies);
  if (!read || !loop.isLoopSimplifyForm() || !loop.isSafeToClone()) return {};
  Plan &plan = *read;
  const auto *values = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(plan.counter));
  if (!values || values->getLoop() != &loop || !values->isAffine()) return {};
  const SCEV *stride = values->getStepRecurrence(evolution);
  const SCEV *before = evolution.getMinusSCEV(values->getStart(), stride);
  Instruction *place = loop.getLoopPreheader()->getTerminator();
  SCEVExpander expander(evolution, "");
  auto expand = [&](const SCEV *wanted) {
    return expander.isSafeToExpandAt(wanted, place) ? expander.expandCodeFor(wanted, nullptr, place)
                                                    : nullptr;
  };
  plan.before = findOnEntry(loop, *plan.counter, *before, evolution);
  if (!plan.before) plan.before = expand(before);
  plan.stride = expand(stride);
  if (!plan.before || !plan.stride) return {};
  return plan;
}

class Unroller {
public:
  explicit Unroller(const Plan &plan)
      : plan(plan), header(plan.loop->getHeader()), latch(plan.loop->getLoopLatch()),
        preheader(plan.loop->getLoopPreheader()), builder(preheader->getTerminator()) {}

  void run() {
    BasicBlock *exit = plan.loop->getExitBlock();
    Value *margin = findMargin();
    Value *entersCopy = isFarFromBound(plan.before, margin);
    for (unsigned i = 0; i < plan.copies; i++) addCopy();

    BasicBlock *after = BasicBlock::Create(header->getContext(), "", header->getParent(), header);
    builder.SetInsertPoint(last);
    builder.SetCurrentDebugLocation(latch->getTerminator()->getDebugLoc());
    Value *counter = inLastCopy(plan.counter);
    builder.CreateCondBr(isFarFromBound(counter, margin), first, after);
    builder.SetInsertPoint(after);
    builder.CreateCondBr(builder.CreateICmp(plan.goesOn, counter, plan.bound), header, exit);
    for (auto [phi, copy] : zip(header->phis(), first->phis())) {
      Value *next = inLastCopy(phi.getIncomingValueForBlock(latch));
      copy.addIncoming(next, last);
      phi.addIncoming(next, after);
    }
    for (PHINode &phi : exit->phis())
      phi.addIncoming(inLastCopy(phi.getIncomingValueForBlock(latch)), after);
    preheader->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(preheader);
    builder.CreateCondBr(entersCopy, first, header);
    // The assembler gains nothing by unrolling the few trips that are left.
    plan.loop->setLoopAlreadyUnrolled();
  }

private:
  // Returns the distance that the counter moves between the first and the last of the copies. If
  // the stride is negative or that would overflow, no counter is far enough.
  Value *findMargin() {
    Value *step = plan.stride;
    Type *type = step->getType();
    APInt longest = APInt::getMaxValue(type->getIntegerBitWidth()).udiv(mostCopies);
    return builder.CreateSelect(builder.CreateICmpULE(step, builder.getInt(longest)),
                                builder.CreateMul(step, ConstantInt::get(type, plan.copies - 1)),
                                Constant::getAllOnesValue(type));
  }

  Value *isFarFromBound(Value *counter, Value *margin) {
    Value *left = builder.CreateSub(plan.bound, counter);
    return builder.CreateAnd(builder.CreateICmp(plan.goesOn, counter, plan.bound),
                             builder.CreateICmpUGT(left, margin));
  }

  Value *inLastCopy(Value *value) const {
    Value *copy = copies.lookup(value);
    return copy ? copy : value;
  }

  // The new copy has no branch at its end yet.
  void addCopy() {
    SmallVector<Value *> entering;
    for (PHINode &phi : header->phis())
      entering.push_back(inLastCopy(phi.getIncomingValueForBlock(latch)));
    copies.clear();
    SmallVector<BasicBlock *> blocks;
    for (BasicBlock *block : plan.loop->blocks()) {
      blocks.push_back(CloneBasicBlock(block, copies));
      blocks.back()->insertInto(header->getParent(), header);
      copies[block] = blocks.back();
    }
    for (auto [phi, value] : zip(header->phis(), entering)) {
      auto *copy = cast<PHINode>(copies[&phi]);
      if (!first) {
        copy->removeIncomingValue(latch);
        continue;
      }
      copies[&phi] = value;
      copy->eraseFromParent();
    }
    remapInstructionsInBlocks(blocks, copies);
    // A __restrict__ scope inside the loop promises nothing from one trip to the next.
    SmallVector<MDNode *> scopes;
    identifyNoAliasScopesToClone(plan.loop->getBlocks(), scopes);
    cloneAndAdaptNoAliasScopes(scopes, blocks, header->getContext(), "");
    if (first) BranchInst::Create(blocks.front(), last);
    else first = blocks.front();
    last = cast<BasicBlock>(copies[latch]);
    last->getTerminator()->eraseFromParent();
  }

  const Plan &plan;
  BasicBlock *header;
  BasicBlock *latch;
  BasicBlock *preheader;
  IRBuilder<> builder;
  ValueToValueMapTy copies;
  BasicBlock *first = nullptr;
  BasicBlock *last = nullptr;
};

} // namespace

bool suitsStridedUnrolling(Loop &loop, ScalarEvolution &evolution) {
  return dividesByVariable(evolution.getBackedgeTakenCount(&loop)) && readExitTest(loop, 1);
}

PreservedAnalyses UnrollStridedLoops::run(Function &function, FunctionAnalysisManager &analyses) {
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  auto &tree = analyses.getResult<DominatorTreeAnalysis>(function);
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  SmallVector<std::pair<Loop *, unsigned>> chosen;
  for (Loop *loop : loops.getLoopsInPreorder())
    if (unsigned copies = usualCopies(*loop, evolution);
        copies > 1 && suitsStridedUnrolling(*loop, evolution))
      chosen.emplace_back(loop, copies);
  if (chosen.empty()) return PreservedAnalyses::all();
  // Every value that leaves a loop then does so through a phi in its exit.
  for (auto [loop, copies] : chosen) {
    simplifyLoop(loop, &tree, &loops, &evolution, nullptr, nullptr, false);
    formLCSSA(*loop, tree, &loops, &evolution);
  }
  SmallVector<Plan> plans;
  for (auto [loop, copies] : chosen)
    if (std::optional<Plan> plan = planFor(*loop, copies, evolution)) plans.push_back(*plan);
  for (const Plan &plan : plans) Unroller(plan).run();
  return PreservedAnalyses::none();
}

} // namespace cj
