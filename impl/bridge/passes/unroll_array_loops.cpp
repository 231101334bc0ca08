// Asks for a loop to be fully unrolled where that lets an array live in registers. The pass only
// adds a hint, as a pragma would; LLVM's unroller does the work, and decides whether it is legal.
#include "bridge/passes/loops.h"
#include "bridge/passes/passes.h"

#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace cj {
namespace {

// The limit counts instructions after unrolling.
constexpr size_t largestArrayLoop = 6000;

bool indexesLocalArray(const Loop &loop, ScalarEvolution &evolution) {
  return anyInstruction(loop, [&](Instruction &instruction) {
    Value *address = getLoadStorePointerOperand(&instruction);
    return address && isa<AllocaInst>(getUnderlyingObject(address)) &&
           !evolution.isLoopInvariant(evolution.getSCEV(address), &loop);
  });
}

void addHint(Loop &loop, StringRef name) {
  LLVMContext &context = loop.getHeader()->getContext();
  loop.setLoopID(makePostTransformationMetadata(
      context, loop.getLoopID(), {}, {MDNode::get(context, MDString::get(context, name))}));
}

} // namespace

PreservedAnalyses UnrollArrayLoops::run(Loop &loop, LoopAnalysisManager &,
                                        LoopStandardAnalysisResults &analyses, LPMUpdater &) {
  size_t trips = analyses.SE.getSmallConstantTripCount(&loop);
  if (trips && hasUnrollTransformation(&loop) == TM_Unspecified &&
      trips * sizeOf(loop) <= largestArrayLoop && indexesLocalArray(loop, analyses.SE))
    addHint(loop, "llvm.loop.unroll.full");
  return PreservedAnalyses::all();
}

} // namespace cj
