// What the passes that unroll loops share.
#ifndef CJ_LOOPS_H
#define CJ_LOOPS_H

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace cj {

inline size_t sizeOf(const llvm::Loop &loop) {
  size_t size = 0;
  for (const llvm::BasicBlock *block : loop.blocks()) size += block->size();
  return size;
}

template <class Test> bool anyInstruction(const llvm::Loop &loop, Test test) {
  return llvm::any_of(loop.blocks(),
                      [&](llvm::BasicBlock *block) { return llvm::any_of(*block, test); });
}

template <class Test> size_t countInstructions(const llvm::Loop &loop, Test test) {
  size_t count = 0;
  for (const llvm::BasicBlock *block : loop.blocks())
    count += static_cast<size_t>(llvm::count_if(*block, test));
  return count;
}

inline bool dividesByVariable(const llvm::SCEV *expression) {
  return llvm::SCEVExprContains(expression, [](const llvm::SCEV *part) {
    const auto *quotient = llvm::dyn_cast<llvm::SCEVUDivExpr>(part);
    return quotient && !llvm::isa<llvm::SCEVConstant>(quotient->getRHS());
  });
}

inline void dropHints(llvm::Loop &loop) {
  loop.setLoopID(llvm::makePostTransformationMetadata(loop.getHeader()->getContext(),
                                                      loop.getLoopID(), {"llvm.loop.unroll."}, {}));
}

// A loop that is partly unrolled usually has at most this many instructions afterwards.
constexpr size_t largestInnerLoop = 200;

inline bool mustNotBeCopied(const llvm::Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  return call && (call->isConvergent() ||
                  (call->mayWriteToMemory() && !llvm::isa<llvm::IntrinsicInst>(call)));
}

inline bool mayUnrollPartly(const llvm::Loop &loop) {
  return loop.isInnermost() && llvm::hasUnrollTransformation(&loop) == llvm::TM_Unspecified &&
         loop.getExitingBlock() && !anyInstruction(loop, mustNotBeCopied);
}

// A loop without such a counter usually strides by the size of the block or the grid. It often
// makes too few trips to repay the pointers that step_pointers.cpp would set up.
inline bool hasConstantStride(const llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
  using namespace llvm;
  return any_of(loop.getHeader()->phis(), [&](PHINode &phi) {
    const auto *values = evolution.isSCEVable(phi.getType())
                             ? dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(&phi))
                             : nullptr;
    return values && isa<SCEVConstant>(values->getStepRecurrence(evolution));
  });
}

inline bool loadsFromFar(const llvm::Instruction &instruction) {
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
  return load && load->getPointerAddressSpace() <= llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL;
}

// Returns how often we should copy the body of a small loop, so that
// the work of several trips overlaps. NVIDIA's assembler unrolls only the plainest such loops
// itself, and not far enough to hide a load's latency when few warps are running.
constexpr unsigned mostCopies = 4;
inline unsigned usualCopies(const llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
  if (!mayUnrollPartly(loop)) return 1;
  unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
  if (!evolution.hasLoopInvariantBackedgeTakenCount(&loop) || (most && most < mostCopies)) return 1;
  // With this many loads, one trip has enough in flight, and copies would run short of registers.
  // A loop that strides by the size of the grid makes few trips, so only its loads repay copies.
  constexpr size_t manyLoads = 7;
  size_t loads = countInstructions(loop, loadsFromFar);
  if (hasConstantStride(loop, evolution) ? loads >= manyLoads : !loads) return 1;
  unsigned copies = mostCopies;
  while (copies > 1 && copies * sizeOf(loop) > largestInnerLoop) copies /= 2;
  return copies;
}

// Whether unroll_strided_loops.cpp takes a loop for which usualCopies asks for copies.
bool suitsStridedUnrolling(llvm::Loop &loop, llvm::ScalarEvolution &evolution);

} // namespace cj

#endif
