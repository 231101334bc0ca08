// Gives an innermost loop one pointer for each group of addresses in global memory that move by the
// same distance on every trip and lie a constant distance apart. The loop then adds to the pointer,
// instead of computing each address from its counter.
//
// This takes the place of LLVM's strength reduction, which searches for the best choice for a CPU.
// That search can be nearly half of a compile, and it rewrites the counter so that NVIDIA's
// assembler no longer sees the trip count.
//
// It is sound because LLVM's analysis proves how each address moves, and the new pointers carry no
// promise about bounds or overflow.
#include "bridge/passes/loops.h"
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/ScalarEvolutionExpander.h>

using namespace llvm;

namespace cj {
namespace {

// Each pointer stays in registers, so a loop that needs more is better off with its counter.
constexpr size_t mostPointers = 6;
// A load or store holds a distance of 24 bits.
constexpr unsigned distanceBits = 23;

struct Group {
  const SCEVAddRecExpr *addresses;
  SmallVector<std::pair<Use *, APInt>, 2> distances;
};

// An address in shared or constant memory costs the assembler only one instruction. The code
// generator places local variables and parameters later, and must see how their addresses are used.
bool isFar(const Value &address) {
  return address.getType()->getPointerAddressSpace() <= NVPTXAS::ADDRESS_SPACE_GLOBAL &&
         !isLocalOrByValue(getUnderlyingObject(&address));
}

void addTo(SmallVectorImpl<Group> &groups, Use &use, const SCEVAddRecExpr *addresses,
           ScalarEvolution &evolution) {
  for (Group &group : groups) {
    if (group.addresses->getType() != addresses->getType()) continue;
    std::optional<APInt> distance = evolution.computeConstantDifference(addresses, group.addresses);
    if (!distance || !distance->isSignedIntN(distanceBits)) continue;
    group.distances.emplace_back(&use, *distance);
    return;
  }
  groups.push_back({addresses, {{&use, APInt(64, 0)}}});
}

SmallVector<Group> findGroups(const Loop &loop, ScalarEvolution &evolution) {
  SmallVector<Group> groups;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &access : *block) {
      if (!isa<LoadInst, StoreInst>(access)) continue;
      Use &address = access.getOperandUse(isa<StoreInst>(access));
      if (!isFar(*address)) continue;
      const auto *addresses = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(address));
      // A division that the loop guards must not move in front of the loop.
      if (!addresses || addresses->getLoop() != &loop || !addresses->isAffine() ||
          dividesByVariable(addresses))
        continue;
      addTo(groups, address, addresses, evolution);
      if (groups.size() > mostPointers) return {};
    }
  return groups;
}

void addPointer(const Loop &loop, const Group &group, SCEVExpander &expander,
                SmallVectorImpl<WeakTrackingVH> &old) {
  Instruction *entry = loop.getLoopPreheader()->getTerminator();
  if (!all_of(group.addresses->operands(),
              [&](const SCEV *part) { return expander.isSafeToExpandAt(part, entry); }))
    return;
  Value *start = expander.expandCodeFor(group.addresses->getStart(), nullptr, entry);
  Value *step = expander.expandCodeFor(group.addresses->getOperand(1), nullptr, entry);
  PHINode *pointer = PHINode::Create(start->getType(), 2, "", loop.getHeader()->begin());
  Value *next = IRBuilder<>(loop.getLoopLatch()->getTerminator()).CreatePtrAdd(pointer, step);
  for (BasicBlock *from : predecessors(loop.getHeader()))
    pointer->addIncoming(loop.contains(from) ? next : start, from);
  for (const auto &[use, distance] : group.distances) {
    IRBuilder<> builder(cast<Instruction>(use->getUser()));
    old.emplace_back(use->get());
    use->set(builder.CreatePtrAdd(pointer, builder.getInt(distance)));
  }
}

} // namespace

PreservedAnalyses StepPointers::run(Function &function, FunctionAnalysisManager &analyses) {
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  auto &tree = analyses.getResult<DominatorTreeAnalysis>(function);
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  SmallVector<WeakTrackingVH> old;
  bool changed = false;
  for (Loop *loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || !loop->getLoopLatch() || !hasConstantStride(*loop, evolution))
      continue;
    const SmallVector<Group> groups = findGroups(*loop, evolution);
    if (groups.empty()) continue;
    changed = true;
    if (!loop->getLoopPreheader() && !InsertPreheaderForLoop(loop, &tree, &loops, nullptr, false))
      continue;
    SCEVExpander expander(evolution, "", /*PreserveLCSSA=*/false);
    expander.disableCanonicalMode();
    for (const Group &group : groups) addPointer(*loop, group, expander, old);
  }
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(old);
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace cj
