// Computes an index such as `i * width + column` in 64 bits if `i` counts a loop's trips.
// step_pointers.cpp then sees that the address moves by a fixed distance, and keeps a pointer for
// it. It is sound because every step is signed arithmetic that may not overflow.
#include "bridge/passes/loops.h"
#include "bridge/passes/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Local.h>

using namespace llvm;

namespace cj {
namespace {

// Each pointer takes two registers, so a loop with more indices is better off with narrow ones.
constexpr size_t mostIndices = 4;

bool cannotOverflow(const BinaryOperator &step) {
  if (const auto *merge = dyn_cast<PossiblyDisjointInst>(&step)) return merge->isDisjoint();
  if (step.getOpcode() == Instruction::Shl && !isa<ConstantInt>(step.getOperand(1))) return false;
  return isa<OverflowingBinaryOperator>(step) && step.hasNoSignedWrap();
}

Value *widen(Value *narrow, const Loop &loop, IRBuilder<> &builder, int depth = 6) {
  auto *step = dyn_cast<BinaryOperator>(narrow);
  if (!step || !depth || !loop.contains(step) || !cannotOverflow(*step))
    return builder.CreateSExt(narrow, builder.getInt64Ty());
  Value *left = widen(step->getOperand(0), loop, builder, depth - 1);
  Value *right = widen(step->getOperand(1), loop, builder, depth - 1);
  Value *result = builder.CreateBinOp(
      step->getOpcode() == Instruction::Or ? Instruction::Add : step->getOpcode(), left, right);
  if (auto *made = dyn_cast<BinaryOperator>(result)) made->setHasNoSignedWrap();
  return result;
}

// Addresses in shared and local memory have only 32 bits once they are assembled.
bool extendsFarIndex(const Instruction &extension) {
  return (isa<SExtInst>(extension) || (isa<ZExtInst>(extension) && extension.hasNonNeg())) &&
         extension.getType()->isIntegerTy(64) && isa<BinaryOperator>(extension.getOperand(0)) &&
         all_of(extension.users(), [](const User *user) {
           return isa<GetElementPtrInst>(user) &&
                  user->getType()->getPointerAddressSpace() <= NVPTXAS::ADDRESS_SPACE_GLOBAL;
         });
}

void widenIn(const Loop &loop, ScalarEvolution &evolution) {
  auto stepOf = [&](Value *value) -> const SCEV * {
    const auto *values = dyn_cast<SCEVAddRecExpr>(evolution.getSCEV(value));
    return values && values->getLoop() == &loop && values->isAffine() ? values->getOperand(1)
                                                                      : nullptr;
  };
  SmallVector<Instruction *> indices;
  for (BasicBlock *block : loop.blocks())
    for (Instruction &each : *block)
      if (extendsFarIndex(each) && stepOf(each.getOperand(0)) &&
          !isa_and_present<SCEVConstant>(stepOf(&each)))
        indices.push_back(&each);
  if (indices.size() > mostIndices) return;
  for (Instruction *index : indices) {
    IRBuilder<> builder(index);
    Value *wide = widen(index->getOperand(0), loop, builder);
    const bool gains = stepOf(wide) != nullptr;
    if (gains) index->replaceAllUsesWith(wide);
    RecursivelyDeleteTriviallyDeadInstructions(gains ? index : wide);
  }
}

} // namespace

PreservedAnalyses WidenIndices::run(Function &function, FunctionAnalysisManager &analyses) {
  auto &evolution = analyses.getResult<ScalarEvolutionAnalysis>(function);
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    if (loop->isInnermost() && !anyInstruction(*loop, mustNotBeCopied) &&
        hasConstantStride(*loop, evolution))
      widenIn(*loop, evolution);
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace cj
