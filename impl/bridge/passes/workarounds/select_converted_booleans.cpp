// LLVM converts a boolean to a float by way of an integer. If the float's bits are then widened,
// NVIDIA's assembler (seen in 13.0) can drop the conversion. This pass selects between the two
// possible results instead, which is the same value and one instruction fewer.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cj {

void selectConvertedBooleans(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (!isa<UIToFPInst, SIToFPInst>(instruction) ||
        !instruction.getOperand(0)->getType()->isIntegerTy(1))
      continue;
    Type *type = instruction.getType();
    Constant *ifTrue = ConstantFP::get(type, isa<SIToFPInst>(instruction) ? -1 : 1);
    replace(instruction,
            IRBuilder<>(&instruction)
                .CreateSelect(instruction.getOperand(0), ifTrue, ConstantFP::getZero(type)));
  }
}

} // namespace cj
