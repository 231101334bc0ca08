// Unrolls loops completely. LLVM's unroller does the work, and decides whether it is legal. We
// overrule its choice where that does not suit a GPU:
//
// - A loop is unrolled if that lets an array live in registers.
// - Otherwise a loop around other loops stays rolled unless it is tiny or has a pragma. Each copy
//   of the inner loops could be unrolled in turn, and no limit would bound the whole nest.
// - So does a loop with many divisions or square roots. LLVM counts each as one instruction,
//   but the assembler makes dozens of it, and they far outweigh the loop's own branch.
// - So does a long loop over memory. A few copies hide the latency of its loads just as well.
// - `#pragma unroll` is dropped if it would give a huge loop body for no such gain, or if only a
//   guess at an unknown stride bounds the trip count.
// - No loop has its first or last trips copied out. That saves little, and can double a kernel.
#include "bridge/passes/loops.h"
#include "bridge/passes/passes.h"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Transforms/Scalar/LoopUnrollPass.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

using namespace llvm;

namespace cj {
namespace {

// The limits count instructions after unrolling.
constexpr size_t largestNest = 300;
constexpr size_t mostDividing = 400;
constexpr size_t largestArrayLoop = 6000;
constexpr size_t largestRequested = 20000;

constexpr size_t mostTripsOverMemory = 64;

// A thread has 255 registers.
constexpr uint64_t bytesOfRegisters = 1024;

bool indexesLocalArray(const Loop &loop, ScalarEvolution &evolution, uint64_t mostBytes) {
  return anyInstruction(loop, [&](Instruction &instruction) {
    Value *address = getLoadStorePointerOperand(&instruction);
    const auto *array = address ? dyn_cast<AllocaInst>(getUnderlyingObject(address)) : nullptr;
    std::optional<TypeSize> size =
        array ? array->getAllocationSize(array->getDataLayout()) : std::nullopt;
    return size && *size <= mostBytes &&
           !evolution.isLoopInvariant(evolution.getSCEV(address), &loop);
  });
}

// Returns about how many instructions the assembler makes of the loop's divisions and square roots.
// An integer division does not count if unrolling may make its divisor a constant.
size_t sizeOfDivisions(const Loop &loop) {
  constexpr size_t bitsPerInstruction = 3;
  size_t size = 0;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &each : *block) {
      const auto *call = dyn_cast<IntrinsicInst>(&each);
      bool isReal =
          each.getOpcode() == Instruction::FDiv ||
          (call && is_contained<Intrinsic::ID>(
                       {Intrinsic::sqrt, Intrinsic::nvvm_sqrt_rn_f, Intrinsic::nvvm_sqrt_rn_d},
                       call->getIntrinsicID()));
      if (isReal ? !each.hasApproxFunc()
                 : each.isIntDivRem() && !isa<Constant>(each.getOperand(1)) &&
                       loop.isLoopInvariant(each.getOperand(1)))
        size += each.getType()->getScalarSizeInBits() / bitsPerInstruction;
    }
  return size;
}

// LLVM also unrolls a loop that may end early, so this goes by the most trips that it can make.
bool dividesMuch(const Loop &loop, ScalarEvolution &evolution) {
  size_t each = sizeOfDivisions(loop);
  return each && each * evolution.getSmallConstantMaxTripCount(&loop) > mostDividing &&
         !indexesLocalArray(loop, evolution, bytesOfRegisters);
}

// Unrolling may turn a load from a variable into a constant, or into part of another instruction.
bool loadsUnknownValue(const Instruction &instruction) {
  return loadsFromFar(instruction) &&
         !isa<AllocaInst, Constant>(getUnderlyingObject(getLoadStorePointerOperand(&instruction)));
}

bool hasUnknownStride(const Loop &loop, ScalarEvolution &evolution) {
  const SCEV *most = evolution.getSymbolicMaxBackedgeTakenCount(&loop);
  return !isa<SCEVCouldNotCompute>(most) && !isa<SCEVMinMaxExpr, SCEVSequentialMinMaxExpr>(most) &&
         dividesByVariable(most);
}

void addHint(Loop &loop, StringRef name) {
  LLVMContext &context = loop.getHeader()->getContext();
  loop.setLoopID(makePostTransformationMetadata(
      context, loop.getLoopID(), {}, {MDNode::get(context, MDString::get(context, name))}));
}

} // namespace

PreservedAnalyses UnrollFully::run(Loop &loop, LoopAnalysisManager &manager,
                                   LoopStandardAnalysisResults &analyses, LPMUpdater &updater) {
  size_t trips = analyses.SE.getSmallConstantTripCount(&loop);
  size_t size = trips * sizeOf(loop);
  if (getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable") &&
      (trips ? size > largestRequested && !indexesLocalArray(loop, analyses.SE, UINT64_MAX)
             : hasUnknownStride(loop, analyses.SE))) {
    dropHints(loop);
  }
  if (hasUnrollTransformation(&loop) == TM_Unspecified) {
    if (trips && size <= largestArrayLoop && indexesLocalArray(loop, analyses.SE, bytesOfRegisters))
      addHint(loop, "llvm.loop.unroll.full");
    else if ((!loop.isInnermost() && size > largestNest) || dividesMuch(loop, analyses.SE) ||
             (trips > mostTripsOverMemory && anyInstruction(loop, loadsUnknownValue)))
      return PreservedAnalyses::all();
  }
  // LLVM peels no trips off a loop that it believes to have peeled this often.
  addStringMetadataToLoop(&loop, "llvm.loop.peeled.count", INT_MAX);
  return LoopFullUnrollPass(3).run(loop, manager, analyses, updater);
}

} // namespace cj
