// Threads that wait for each other outside barriers cannot be the lanes of one vector. They run one
// at a time and take turns, and run/cpu/warp.c passes values between them.
#include "bridge/targets/cpu/cpu.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

using namespace llvm;

namespace cj {
namespace {

const Value *withoutBitCasts(const Value *value) {
  while (const auto *cast = dyn_cast<BitCastInst>(value)) value = cast->getOperand(0);
  return value;
}

// Whether this is a compare-and-swap that is retried with the value that it found. Such a loop does
// not wait for another thread.
bool isRetried(const Instruction &instruction) {
  const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  const auto *expected =
      swap ? dyn_cast<PHINode>(withoutBitCasts(swap->getCompareOperand())) : nullptr;
  return expected && any_of(expected->incoming_values(), [&](const Value *incoming) {
           const auto *found = dyn_cast<ExtractValueInst>(withoutBitCasts(incoming));
           return found && found->getAggregateOperand() == swap;
         });
}

// Whether another thread can end the loop by writing to memory that the loop polls.
bool spins(const Loop *loop) {
  SmallSetVector<const Instruction *, 16> polled;
  for (const BasicBlock *block : loop->blocks())
    for (const Instruction &instruction : *block)
      if ((instruction.isAtomic() || instruction.isVolatile()) && !isRetried(instruction))
        polled.insert(&instruction);
  for (size_t next = 0; next < polled.size(); next++) {
    if (polled[next]->isTerminator() && loop->isLoopExiting(polled[next]->getParent())) return true;
    for (const User *user : polled[next]->users())
      if (loop->contains(cast<Instruction>(user))) polled.insert(cast<Instruction>(user));
    // The phis after a branch depend on its condition.
    if (polled[next]->isTerminator())
      for (const BasicBlock *after : successors(polled[next]))
        for (const PHINode &phi : after->phis()) polled.insert(&phi);
  }
  return false;
}

// Whether this is a warp operation whose mask may name lanes that are at another point in the code.
bool namesOthers(const Instruction &instruction) {
  return primitiveOf(&instruction) > Primitive::active &&
         primitiveOf(instruction.getOperand(0)) != Primitive::active;
}

// Adds the blocks that can follow the given ones before the next barrier or loop iteration. The
// bits are positions in the plan's order.
BitVector ahead(const Plan &plan, BitVector blocks) {
  for (int at = blocks.find_first(); at >= 0; at = blocks.find_next(static_cast<unsigned>(at))) {
    BasicBlock *block = plan.order[static_cast<size_t>(at)];
    for (BasicBlock *after : successors(block))
      if (!Plan::suspension(*block) && plan.position.lookup(after) > static_cast<unsigned>(at))
        blocks.set(plan.position.lookup(after));
  }
  return blocks;
}

void yield(IRBuilder<> &builder) {
  builder.CreateCall(builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      "__cpu_yield", builder.getVoidTy()));
}

void exchangeThroughDevice(Instruction &call, unsigned site) {
  Module &module = *call.getModule();
  Primitive kind = primitiveOf(&call);
  IRBuilder<> builder(&call);
  Type *number = builder.getInt32Ty();
  Value *members = kind == Primitive::active ? builder.getInt32(0) : call.getOperand(0);
  Value *value = kind > Primitive::meet ? builder.CreateZExt(call.getOperand(1), number)
                                        : builder.getInt32(site);
  Value *source = kind == Primitive::permute ? call.getOperand(2) : builder.getInt32(CJ_CPU_WARP);
  builder.CreateCall(
      module.getOrInsertFunction("cj_cpu_offer", builder.getVoidTy(), number, number, number),
      {members, value, source});

  BasicBlock *waiting = SplitBlock(call.getParent(), &call);
  BasicBlock *after = SplitBlock(waiting, &call);
  waiting->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(waiting);
  yield(builder);
  Value *answer =
      builder.CreateCall(module.getOrInsertFunction("cj_cpu_take", builder.getInt64Ty()));
  if (!call.use_empty()) call.replaceAllUsesWith(builder.CreateTrunc(answer, number));
  builder.CreateCondBr(builder.CreateIsNeg(answer), waiting, after);
  call.eraseFromParent();
}

} // namespace

bool mustTakeTurns(const Plan &plan, const LoopInfo &loops) {
  if (any_of(loops.getLoopsInPreorder(), spins)) return true;
  // Threads must also take turns if they exchange values from the two sides of a branch.
  BitVector sites(static_cast<unsigned>(plan.order.size()));
  for (auto [i, block] : enumerate(plan.order))
    sites[static_cast<unsigned>(i)] = any_of(*block, namesOthers);
  return any_of(sites.set_bits(), [&](unsigned site) {
    BitVector own(sites.size());
    own.set(site);
    return ahead(plan, plan.pending[site]).reset(ahead(plan, own)).anyCommon(sites);
  });
}

void makeTakeTurns(Function &kernel, const LoopInfo &loops) {
  for (Loop *loop : to_vector(make_filter_range(loops.getLoopsInPreorder(), spins))) {
    IRBuilder<> builder(loop->getLoopLatch()->getTerminator());
    yield(builder);
  }
  // A warp's threads that run together on a GPU have all made their earlier accesses when one of
  // them passes a fence or makes a volatile access. Old code relies on that, so they yield there.
  for (Instruction &instruction : instructions(kernel))
    if (isa<FenceInst>(instruction) || instruction.isVolatile()) {
      IRBuilder<> builder(&instruction);
      yield(builder);
    }
  SmallVector<Instruction *> calls;
  for (Instruction &instruction : instructions(kernel))
    if (primitiveOf(&instruction) >= Primitive::active) calls.push_back(&instruction);
  for (auto [site, call] : enumerate(calls))
    exchangeThroughDevice(*call, static_cast<unsigned>(site));
}

} // namespace cj
