// Runs LLVM's propagation of value ranges, which also does a division in 8 or 16 bits if its
// operands fit. A GPU has no such registers. That helps with an unknown divisor, but a signed
// division by a constant then needs its sign extended after every step, so we widen it again. That
// is sound because LLVM has proved that the truncation which it made loses nothing.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ValueMap.h>
#include <llvm/Transforms/Scalar/CorrelatedValuePropagation.h>

using namespace llvm;

namespace cj {
namespace {

constexpr unsigned registerBits = 32;

TruncInst *narrowedDividend(Instruction &division) {
  bool isSigned = is_contained({Instruction::SDiv, Instruction::SRem}, division.getOpcode());
  return isSigned && division.getType()->isIntegerTy() &&
                 division.getType()->getIntegerBitWidth() < registerBits &&
                 isa<ConstantInt>(division.getOperand(1))
             ? dyn_cast<TruncInst>(division.getOperand(0))
             : nullptr;
}

void widen(Instruction &division, Value *dividend) {
  auto *extension = division.hasOneUse() ? dyn_cast<SExtInst>(division.user_back()) : nullptr;
  if (!extension) return;
  IRBuilder<> builder(&division);
  Value *result =
      builder.CreateBinOp(cast<BinaryOperator>(division).getOpcode(),
                          builder.CreateSExtOrTrunc(dividend, builder.getInt32Ty()),
                          builder.CreateSExt(division.getOperand(1), builder.getInt32Ty()));
  replace(*extension, builder.CreateSExtOrTrunc(result, extension->getType()));
}

} // namespace

PreservedAnalyses PropagateRanges::run(Function &function, FunctionAnalysisManager &analyses) {
  // The source's own truncations may lose bits.
  ValueMap<const Value *, bool> written;
  for (Instruction &truncation : make_filter_range(instructions(function), IsaPred<TruncInst>))
    written[&truncation] = true;
  PreservedAnalyses preserved = CorrelatedValuePropagationPass().run(function, analyses);
  for (Instruction &division : instructions(function))
    if (TruncInst *dividend = narrowedDividend(division); dividend && !written.count(dividend))
      widen(division, dividend->getOperand(0));
  return preserved;
}

} // namespace cj
