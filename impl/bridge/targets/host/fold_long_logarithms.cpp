// Each number that a distribution of libstdc++'s <random> draws takes two logarithms of constants,
// in long double. GCC folds them and LLVM does not, which makes such code four times as slow. Host
// code is for this machine, so our own long double is the program's. A positive argument sets no
// errno.
#include "bridge/support/rewriting.h"
#include "bridge/targets/host/host.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>
#include <limits>

using namespace llvm;

namespace cj {
namespace {

// Returns the constant whose logarithm in long double this is, or null.
const ConstantFP *foldableArgument(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  if (!callee || !callee->isDeclaration() || call->arg_size() != 1 || call->isStrictFP() ||
      call->isNoBuiltin() ||
      (callee->getName() != "logl" && callee->getIntrinsicID() != Intrinsic::log))
    return nullptr;
  const auto *argument = dyn_cast<ConstantFP>(call->getArgOperand(0));
  return argument && argument->getType() == call->getType() &&
                 call->getType()->isFloatingPointTy() &&
                 call->getType()->getFPMantissaWidth() ==
                     std::numeric_limits<long double>::digits &&
                 argument->getValue().isNormal() && !argument->isNegative()
             ? argument
             : nullptr;
}

} // namespace

PreservedAnalyses FoldLongLogarithms::run(Function &function,
                                          FunctionAnalysisManager & /*unused*/) {
  bool changed = false;
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    const ConstantFP *argument = foldableArgument(instruction);
    if (!argument) continue;
    APInt bits = argument->getValue().bitcastToAPInt();
    const unsigned bytes = bits.getBitWidth() / 8;
    long double value = 0;
    StoreIntToMemory(bits, reinterpret_cast<uint8_t *>(&value), bytes);
    value = std::log(value);
    LoadIntFromMemory(bits, reinterpret_cast<const uint8_t *>(&value), bytes);
    replace(instruction, ConstantFP::get(function.getContext(),
                                         APFloat(argument->getValue().getSemantics(), bits)));
    changed = true;
  }
  return changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace cj
