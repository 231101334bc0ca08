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

// A loop that is partly unrolled has at most this many instructions afterwards.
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

// NVIDIA's assembler unrolls a loop that counts in steps of one itself, and does that best if we
// leave the loop alone. It cannot count the trips of a loop with a larger stride. Returns how often
// we should copy the body of such a loop, so that several of its loads are in flight.
constexpr unsigned mostCopies = 4;
inline unsigned copiesForStride(const llvm::Loop &loop, llvm::ScalarEvolution &evolution) {
  using namespace llvm;
  auto loadsFromFar = [](const Instruction &instruction) {
    const auto *load = dyn_cast<LoadInst>(&instruction);
    return load && load->getPointerAddressSpace() <= NVPTXAS::ADDRESS_SPACE_GLOBAL;
  };
  if (!mayUnrollPartly(loop) || !anyInstruction(loop, loadsFromFar)) return 1;
  const SCEV *trips = evolution.getBackedgeTakenCount(&loop);
  unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
  if (isa<SCEVCouldNotCompute>(trips) || !SCEVExprContains(trips, IsaPred<SCEVUDivExpr>) ||
      (most && most < mostCopies))
    return 1;
  unsigned copies = mostCopies;
  while (copies > 1 && copies * sizeOf(loop) > largestInnerLoop) copies /= 2;
  return copies;
}

// Whether unroll_strided_loops.cpp takes a loop for which copiesForStride asks for copies.
bool suitsStridedUnrolling(llvm::Loop &loop, llvm::ScalarEvolution &evolution);

} // namespace cj

#endif
