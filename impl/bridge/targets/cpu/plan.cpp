// Analyses a kernel for vectorisation: the order of its blocks, the values that differ between
// lanes, and the values that must be saved at barriers.
#include "bridge/targets/cpu/cpu.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Scalar/Scalarizer.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/FixIrreducible.h>
#include <llvm/Transforms/Utils/LCSSA.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopSimplify.h>
#include <llvm/Transforms/Utils/LowerSwitch.h>

using namespace llvm;

namespace cj {
namespace {

// A group fills two AVX2 registers, which hides more latency than one and halves the cost of each
// branch.
constexpr unsigned usualWidth = 16;
constexpr unsigned mostCheapSteps = 12;

// Appends the blocks in a topological order that keeps each loop's blocks together.
void appendInOrder(ArrayRef<BasicBlock *> all, const Loop *loop, const LoopInfo &loops,
                   std::vector<BasicBlock *> &order) {
  for (BasicBlock *block : all) {
    const Loop *inner = loops.getLoopFor(block);
    if (inner == loop) {
      order.push_back(block);
    } else if (inner->getParentLoop() == loop && inner->getHeader() == block) {
      std::vector<BasicBlock *> members;
      copy_if(all, std::back_inserter(members),
              [&](BasicBlock *each) { return inner->contains(each); });
      appendInOrder(members, inner, loops, order);
    }
  }
}

template <class... Passes>
void run(Function &function, FunctionAnalysisManager &analyses, Passes... passes) {
  analyses.invalidate(function, PreservedAnalyses::none());
  (analyses.invalidate(function, passes.run(function, analyses)), ...);
}

} // namespace

Plan::Plan(Function &kernel, FunctionAnalysisManager &analyses) {
  ScalarizerPassOptions scalars;
  scalars.ScalarizeLoadStore = true;
  run(kernel, analyses, ScalarizerPass(scalars), LowerSwitchPass(), FixIrreduciblePass(),
      LoopSimplifyPass());

  // A group is a whole warp if the kernel has warp operations, or may rely on a warp running in
  // lockstep. Volatile accesses are the usual sign of that.
  byRows = !kernel.hasFnAttribute(mayNeedLockstep) &&
           none_of(instructions(kernel), [](Instruction &each) {
             return primitiveOf(&each) >= Primitive::active || each.isVolatile();
           });
  width = byRows ? usualWidth : unsigned{CJ_CPU_WARP};
  arrange(kernel, analyses);
  const LoopInfo &loops = analyses.getResult<LoopAnalysis>(kernel);
  // A debugger can show the variables of only one thread at a time.
  bool isDebugged =
      kernel.getParent()->getModuleFlag(variablesFlag) &&
      none_of(instructions(kernel), [](Instruction &each) { return each.isVolatile(); });
  if (isDebugged || mustTakeTurns(*this, loops)) {
    makeTakeTurns(kernel, loops);
    width = 1, byRows = true;
    order.clear(), position.clear(), varying.clear();
    arrange(kernel, analyses);
  }
  findCheap();
  if (waits())
    for (Instruction &value : instructions(kernel))
      if (!cheap.contains(&value)) findSaved(value);
}

void Plan::arrange(Function &kernel, FunctionAnalysisManager &analyses) {
  SmallVector<Instruction *> stops;
  for (Instruction &instruction : instructions(kernel))
    if (is_contained({Primitive::barrier, Primitive::yield}, primitiveOf(&instruction)))
      stops.push_back(&instruction);
  for (Instruction *stop : stops) SplitBlock(stop->getParent(), stop->getNextNode());
  removeUnreachableBlocks(kernel);
  run(kernel, analyses, LoopSimplifyPass(), LCSSAPass());

  ReversePostOrderTraversal<Function *> traversal(&kernel);
  appendInOrder(std::vector<BasicBlock *>(traversal.begin(), traversal.end()), nullptr,
                analyses.getResult<LoopAnalysis>(kernel), order);
  for (const Loop *loop : analyses.getResult<LoopAnalysis>(kernel))
    repeated.insert_range(loop->blocks());
  for (auto [i, block] : enumerate(order)) position[block] = static_cast<unsigned>(i);
  pending.assign(order.size(), BitVector(static_cast<unsigned>(order.size())));
  do findPending();
  while (width > 1 && findVarying());
}

CallInst *Plan::suspension(BasicBlock &block) {
  Instruction *last = block.getTerminator()->getPrevNode();
  bool suspends = last && is_contained({Primitive::barrier, Primitive::yield}, primitiveOf(last));
  return suspends ? cast<CallInst>(last) : nullptr;
}

bool Plan::waits() const {
  return any_of(order, [](BasicBlock *block) { return suspension(*block); });
}

// Computes `pending`. Of the blocks that have lanes, the first in the order runs next, and the
// others wait for it.
void Plan::findPending() {
  for (bool grew = true; grew;) {
    grew = false;
    auto goOn = [&](BitVector waiting) {
      int next = waiting.find_first();
      if (next < 0) return;
      waiting.reset(static_cast<unsigned>(next));
      grew |= waiting.test(pending[static_cast<size_t>(next)]);
      pending[static_cast<size_t>(next)] |= waiting;
    };
    for (auto [i, block] : enumerate(order)) {
      goOn(pending[i]); // the block has no lanes, or its lanes end or are suspended
      if (suspension(*block)) continue;
      bool splits = varying.contains(block->getTerminator());
      BitVector waiting = pending[i];
      for (BasicBlock *after : successors(block)) {
        waiting.set(position[after]);
        if (!splits) goOn(std::exchange(waiting, pending[i]));
      }
      if (splits) goOn(waiting);
    }
  }
}

// Returns whether another branch turned out to split the lanes.
bool Plan::findVarying() {
  bool newBranch = false;
  for (bool grew = true; grew;) {
    grew = false;
    for (BasicBlock *block : order) {
      bool joins = any_of(predecessors(block), [&](BasicBlock *before) {
        return pending[position[before]].test(position[block]);
      });
      for (Instruction &instruction : *block) {
        Primitive primitive = primitiveOf(&instruction);
        bool varies = any_of(instruction.operands(),
                             [&](Value *operand) { return varying.contains(operand); });
        if (primitive == Primitive::index)
          varies = !byRows || !cast<ConstantInt>(instruction.getOperand(0))->getZExtValue();
        else if (primitive != Primitive::none)
          varies = primitive == Primitive::thread || primitive == Primitive::permute ||
                   (primitive == Primitive::ballot && varying.contains(instruction.getOperand(0)));
        else if (isa<PHINode>(instruction)) varies |= joins;
        else if (const auto *call = dyn_cast<CallInst>(&instruction))
          varies |=
              (!call->getIntrinsicID() && !call->hasFnAttr(oncePerGroup)) || call->isVolatile();
        else varies |= isa<AllocaInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction);
        if (!varies || !varying.insert(&instruction).second) continue;
        grew = true;
        newBranch |= instruction.isTerminator();
      }
    }
  }
  return newBranch;
}

// Addresses are always recomputed. Other integer arithmetic is recomputed if it is short and
// depends on nothing that would have to be saved. `cheap` holds the number of steps, or 0 for an
// address that is long or does depend on a saved value.
void Plan::findCheap() {
  for (BasicBlock *block : order)
    for (Instruction &instruction : *block) {
      Primitive primitive = primitiveOf(&instruction);
      unsigned steps = 1;
      for (Value *operand : instruction.operands())
        if (isa<Instruction>(operand))
          steps += cheap.lookup(operand) ? cheap.lookup(operand) : mostCheapSteps;
      bool address = isa<GetElementPtrInst, AddrSpaceCastInst, SExtInst, ZExtInst>(instruction);
      bool plain = (isa<BinaryOperator, TruncInst, ICmpInst>(instruction) &&
                    !instruction.isIntDivRem() && instruction.getType()->isIntegerTy()) ||
                   isa<AllocaInst>(instruction) ||
                   (primitive != Primitive::none && primitive < Primitive::barrier);
      if (steps <= mostCheapSteps && (address || plain)) cheap[&instruction] = steps;
      else if (address) cheap[&instruction] = 0;
    }
}

// Finds the barriers and yields across which a value is live, by walking back from its uses and
// from the uses of the cheap values that are recomputed from it.
void Plan::findSaved(Instruction &value) {
  SmallSetVector<Value *, 8> carriers;
  SmallSetVector<BasicBlock *, 16> live;
  auto liveIn = [&](BasicBlock *block) {
    if (block != value.getParent()) live.insert(block);
  };
  carriers.insert(&value);
  for (size_t next = 0; next < carriers.size(); next++)
    for (Use &use : carriers[next]->uses()) {
      auto *user = cast<Instruction>(use.getUser());
      auto *phi = dyn_cast<PHINode>(user);
      if (cheap.contains(user)) carriers.insert(user);
      else liveIn(phi ? phi->getIncomingBlock(use) : user->getParent());
    }
  for (size_t next = 0; next < live.size(); next++)
    for (BasicBlock *before : predecessors(live[next])) {
      if (suspension(*before)) saved[live[next]].push_back(&value);
      liveIn(before);
    }
}

} // namespace cj
