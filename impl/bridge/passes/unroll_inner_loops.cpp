// Partly unrolls the loops that have a pragma for it, and those that gain from having several loads
// in flight. The pass only chooses the factor; LLVM's unroller does the work, and decides whether
// it is legal.
#include "bridge/passes/loops.h"
#include "bridge/passes/passes.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace cj {
namespace {

// The limit counts instructions after unrolling.
constexpr size_t largestInnerLoop = 200;
constexpr unsigned mostCopies = 4;
constexpr unsigned mostCopiesOfKnownTrips = 16;

bool loadsFromFar(const Instruction &instruction) {
  const auto *load = dyn_cast<LoadInst>(&instruction);
  return load && load->getPointerAddressSpace() <= NVPTXAS::ADDRESS_SPACE_GLOBAL;
}

bool mustNotBeCopied(const Instruction &instruction) {
  const auto *call = dyn_cast<CallBase>(&instruction);
  return call && (call->isConvergent() || (call->mayWriteToMemory() && !isa<IntrinsicInst>(call)));
}

// Prefers a factor that divides the trip count, so that no copy needs an exit of its own.
unsigned copiesForKnownTrips(const Loop &loop, unsigned trips) {
  auto most = static_cast<unsigned>(
      std::min<size_t>({mostCopiesOfKnownTrips, largestInnerLoop / sizeOf(loop), trips / 2}));
  for (unsigned copies = most; 2 * copies > most; copies--)
    if (trips % copies == 0) return copies;
  return std::max(1U, bit_floor(most));
}

// NVIDIA's assembler unrolls a loop that counts in steps of one itself, and does that best if we
// leave the loop alone. We unroll the loops whose count it cannot see: those with a larger stride,
// and those with a known trip count, whose counter LLVM's code generator replaces with an offset.
unsigned copiesFor(Loop &loop, ScalarEvolution &evolution) {
  if (!loop.isInnermost() || hasUnrollTransformation(&loop) != TM_Unspecified ||
      !loop.getExitingBlock() || anyInstruction(loop, mustNotBeCopied))
    return 1;
  if (unsigned known = evolution.getSmallConstantTripCount(&loop);
      known && anyInstruction(loop, [](const Instruction &each) { return isa<LoadInst>(each); }))
    return copiesForKnownTrips(loop, known);
  const SCEV *trips = evolution.getBackedgeTakenCount(&loop);
  unsigned most = evolution.getSmallConstantMaxTripCount(&loop);
  if (!anyInstruction(loop, loadsFromFar) || isa<SCEVCouldNotCompute>(trips) ||
      !SCEVExprContains(trips, IsaPred<SCEVUDivExpr>) || (most && most < mostCopies))
    return 1;
  unsigned copies = mostCopies;
  while (copies > 1 && copies * sizeOf(loop) > largestInnerLoop) copies /= 2;
  return copies;
}

} // namespace

PreservedAnalyses UnrollInnerLoops::run(Function &function, FunctionAnalysisManager &analyses) {
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  SmallVector<WeakVH> headers;
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    unsigned copies = copiesFor(*loop, evolution);
    if (copies == 1) continue;
    addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
    headers.push_back(loop->getHeader());
  }

  PreservedAnalyses preserved =
      LoopUnrollPass(LoopUnrollOptions(3, /*OnlyWhenForced=*/true)).run(function, analyses);
  // LLVM marks the unrolled loops as not to be unrolled again, which would also stop NVIDIA's
  // assembler. We remove that mark.
  auto &loops = analyses.getResult<LoopAnalysis>(function);

  for (Value *header : headers)
    if (Loop *loop = header ? loops.getLoopFor(cast<BasicBlock>(header)) : nullptr;
        loop && loop->getHeader() == header)
      loop->setLoopID(makePostTransformationMetadata(function.getContext(), loop->getLoopID(),
                                                     {"llvm.loop.unroll."}, {}));
  return preserved;
}

} // namespace cj
