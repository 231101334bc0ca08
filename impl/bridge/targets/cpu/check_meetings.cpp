// Marks the places where threads synchronise, for the checks of races and of barriers and masks.
#include "bridge/targets/cpu/checks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {
namespace {

bool releases(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return isReleaseOrStronger(store->getOrdering());
  if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction))
    return isReleaseOrStronger(update->getOrdering());
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return isReleaseOrStronger(swap->getSuccessOrdering());
  return isa<FenceInst>(instruction);
}

bool reachesWholeDevice(const Instruction &instruction) {
  SyncScope::ID scope = getAtomicSyncScopeID(&instruction).value_or(SyncScope::System);
  return scope != SyncScope::SingleThread &&
         scope != instruction.getContext().getOrInsertSyncScopeID("block");
}

bool isMeeting(const Instruction &instruction) {
  Primitive kind = primitiveOf(&instruction);
  return kind == Primitive::barrier || kind > Primitive::active;
}

bool writesForOthers(const Instruction &instruction) {
  if (!isCallOf(instruction, markerName)) return false;
  unsigned flags = flagsOf(cast<CallInst>(instruction));
  return flags & CJ_CPU_WRITES && !(flags & CJ_CPU_BY_OFFSET);
}

// Sets of a kernel's meetings, at the start of a basic block.
struct Around {
  uint64_t before = 0;    // the meetings from which a thread can get here
  uint64_t inTurn = 0;    // those from which it can without starting another turn of a loop
  uint64_t passed = 0;    // those that it must have passed
  uint64_t ahead = 0;     // those that it can get to
  uint64_t contained = 0; // those in the block
};

DenseMap<const BasicBlock *, Around> surveyMeetings(Function &kernel,
                                                    const DenseMap<Instruction *, uint64_t> &bits) {
  DenseMap<const BasicBlock *, Around> around;
  for (BasicBlock &block : kernel) around[&block];
  for (auto [meeting, bit] : bits) around[meeting->getParent()].contained |= bit;
  DominatorTree dominators(kernel);
  ReversePostOrderTraversal<Function *> order(&kernel);
  for (bool grew = true, first = true; grew; first = false) {
    grew = false;
    auto add = [&](uint64_t &set, uint64_t more) { grew |= (more & ~set) != 0, set |= more; };
    for (BasicBlock *block : order) {
      Around &own = around[block];
      if (DomTreeNode *above = dominators.getNode(block)->getIDom(); above && first)
        own.passed = around[above->getBlock()].passed | around[above->getBlock()].contained;
      for (BasicBlock *next : successors(block)) {
        add(around[next].before, own.before | own.contained);
        if (!dominators.dominates(next, block))
          add(around[next].inTurn, own.inTurn | own.contained);
      }
    }
    for (BasicBlock *block : reverse(order)) {
      add(around[block].ahead, around[block].contained);
      for (BasicBlock *next : successors(block)) add(around[block].ahead, around[next].ahead);
    }
  }
  return around;
}

} // namespace

void markOrdering(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (instruction.isTerminator()) continue;
    IRBuilder<> before(&instruction);
    IRBuilder<> after(instruction.getNextNode());
    if (releases(instruction))
      callDevice(before, "cj_cpu_release", before.getInt32(reachesWholeDevice(instruction)), true);
    if ((instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty())
      callDevice(after, "cj_cpu_acquire", {}, true);
    if (primitiveOf(&instruction) != Primitive::meet) continue;
    callDevice(before, "cj_cpu_warp_arrives", instruction.getOperand(0));
    callDevice(after, "cj_cpu_warp_leaves", {});
  }
}

void markMeetings(Function &kernel) {
  // If there are more meetings than bits, the later ones have none, and cannot be found skipped.
  DenseMap<Instruction *, uint64_t> bits;
  uint64_t next = 1;
  for (Instruction &instruction : instructions(kernel))
    if (isMeeting(instruction)) bits[&instruction] = std::exchange(next, next << 1);
  if (bits.empty()) return;
  DenseMap<const BasicBlock *, Around> around = surveyMeetings(kernel, bits);
  Constant *site = Constant::getNullValue(PointerType::getUnqual(kernel.getContext()));
  for (BasicBlock &block : kernel) {
    // A write follows a meeting if it comes later in the same turn of a loop, on a path that may
    // have avoided the meeting, or if the thread can never get back to the meeting.
    const Around &own = around[&block];
    uint64_t follows = (own.inTurn & ~own.passed) | (own.before & ~own.ahead);
    for (Instruction &instruction : make_early_inc_range(block)) {
      IRBuilder<> builder(&instruction);
      if (follows && writesForOthers(instruction))
        callDevice(builder, "cj_cpu_goes_on", {builder.getInt64(std::exchange(follows, 0)), site});
      if (!isMeeting(instruction)) continue;
      Value *bit = builder.getInt64(bits.lookup(&instruction));
      if (primitiveOf(&instruction) != Primitive::barrier) {
        callDevice(builder, "cj_cpu_at_warp_operation", {instruction.getOperand(0), bit, site});
        continue;
      }
      callDevice(builder, "cj_cpu_at_barrier", {}, true);
      builder.SetInsertPoint(&block, std::next(instruction.getIterator()));
      builder.SetCurrentDebugLocation(instruction.getDebugLoc());
      callDevice(builder, "cj_cpu_after_barrier", {bit, site}, true);
    }
  }
}

} // namespace cj
