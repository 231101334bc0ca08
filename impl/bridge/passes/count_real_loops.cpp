// LLVM works out the trip count of `for (float t = 0; t < 1; t += 0.25f)` only if each sum has one
// possible result, and a sum that may be fused with a product does not. This pass takes that
// permission from a counter, and from the counter plus a constant. It is always sound, and costs
// nothing because no product feeds those sums.
#include "bridge/passes/passes.h"

#include <llvm/Analysis/LoopInfo.h>

using namespace llvm;

namespace cj {
namespace {

bool addsConstant(const Value *value) {
  const auto *sum = dyn_cast<BinaryOperator>(value);
  return sum && is_contained({Instruction::FAdd, Instruction::FSub}, sum->getOpcode()) &&
         any_of(sum->operands(), IsaPred<ConstantFP>);
}

bool isCounter(const PHINode &phi) {
  return all_of(phi.incoming_values(), [&](const Value *each) {
    return isa<ConstantFP>(each) ||
           (addsConstant(each) && is_contained(cast<User>(each)->operand_values(), &phi));
  });
}

void makeSumsExact(Value &value, int depth) {
  for (User *sum : value.users()) {
    if (!addsConstant(sum)) continue;
    cast<Instruction>(sum)->setHasAllowContract(false);
    if (depth) makeSumsExact(*sum, depth - 1);
  }
}

} // namespace

PreservedAnalyses CountRealLoops::run(Function &function, FunctionAnalysisManager &analyses) {
  bool changed = false;
  for (Loop *loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder())
    for (PHINode &phi : loop->getHeader()->phis())
      if (phi.getType()->isFloatingPointTy() && isCounter(phi)) {
        makeSumsExact(phi, 1);
        changed = true;
      }
  return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
}

} // namespace cj
