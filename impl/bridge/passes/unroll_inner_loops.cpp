// Partly unrolls the loops that have a pragma for it, and small loops with no loop inside them.
// The pass only chooses the factor; LLVM's unroller does the work, and decides whether
// it is legal. Most loops whose trip count needs a division are left to unroll_strided_loops.cpp.
#include "bridge/passes/loops.h"
#include "bridge/passes/passes.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace cj {
namespace {

constexpr unsigned mostCopiesOfKnownTrips = 16;

// Prefers a factor that divides the trip count, so that no copy needs an exit of its own.
unsigned copiesForKnownTrips(const Loop &loop, unsigned trips) {
  // Loads from global memory take so long that it pays to have twice as many in flight.
  const size_t largest = largestInnerLoop * (anyInstruction(loop, loadsFromFar) ? 2 : 1);
  auto most = static_cast<unsigned>(std::min<size_t>(
      {mostCopiesOfKnownTrips, largest / std::max<size_t>(sizeOf(loop), 1), trips / 2}));
  for (unsigned copies = most; 2 * copies > most; copies--)
    if (trips % copies == 0) return copies;
  return std::max(1U, bit_floor(most));
}

// Whether the loop has `#pragma unroll` without a number, but no known trip count. CUDA
// promises nothing then. LLVM would make eight copies, and many such loops make fewer trips.
bool asksInVain(const Loop &loop, ScalarEvolution &evolution) {
  return getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") &&
         !evolution.getSmallConstantTripCount(&loop);
}

// A loop of unknown length that only computes may well be short, and has no latency to hide.
bool mayGainFromMoreCopies(const Loop &loop, ScalarEvolution &evolution) {
  return evolution.getSmallConstantTripCount(&loop) || anyInstruction(loop, IsaPred<LoadInst>);
}

unsigned copiesFor(Loop &loop, ScalarEvolution &evolution) {
  if (!mayUnrollPartly(loop)) return 1;
  unsigned known = evolution.getSmallConstantTripCount(&loop);
  if (known && anyInstruction(loop, IsaPred<LoadInst>)) return copiesForKnownTrips(loop, known);
  unsigned copies = usualCopies(loop, evolution);
  return copies > 1 && suitsStridedUnrolling(loop, evolution) ? 1 : copies;
}

} // namespace

PreservedAnalyses UnrollInnerLoops::run(Function &function, FunctionAnalysisManager &analyses) {
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  SmallVector<WeakVH> headers;
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    if (asksInVain(*loop, evolution)) dropHints(*loop);
    unsigned copies = copiesFor(*loop, evolution);
    if (copies == 1) continue;
    addStringMetadataToLoop(loop, "llvm.loop.unroll.count", copies);
    if (mayGainFromMoreCopies(*loop, evolution)) headers.push_back(loop->getHeader());
  }

  PreservedAnalyses preserved =
      LoopUnrollPass(LoopUnrollOptions(3, /*OnlyWhenForced=*/true)).run(function, analyses);
  // LLVM marks the unrolled loops as not to be unrolled again, which would also stop NVIDIA's
  // assembler. We remove that mark where more copies may help.
  auto &loops = analyses.getResult<LoopAnalysis>(function);
  for (Value *header : headers)
    if (Loop *loop = header ? loops.getLoopFor(cast<BasicBlock>(header)) : nullptr;
        loop && loop->getHeader() == header)
      loop->setLoopID(makePostTransformationMetadata(function.getContext(), loop->getLoopID(),
                                                     {"llvm.loop.unroll."}, {}));
  return preserved;
}

} // namespace cj
