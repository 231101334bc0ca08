// InstCombine simplifies fma(a, b, -0.0) to a product, and fma(a, 1.0, c) to a sum. The new
// operation inherits the permission to be contracted with its neighbours, and then loses the
// rounding that the call promised. This pass withdraws that permission, which is always sound.
#include "bridge/passes/workarounds/workarounds.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

using namespace llvm;

namespace cj {

void separateFusedProducts(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction);
        call && call->getIntrinsicID() == Intrinsic::fma)
      call->setHasAllowContract(false);
}

} // namespace cj
