// If the bits of a float product are multiplied as an integer, NVIDIA's assembler (seen in 13.0)
// can reorder the factors of both, so that __float_as_int(x * 1.5f) * 961 becomes an integer
// product by 1442. It leaves a product with an explicit rounding mode alone. This pass forbids the
// contraction of such a product, which gives it that mode. Not contracting is always sound.
#include "bridge/passes/workarounds/workarounds.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cj {

void roundPunnedProducts(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (instruction.getOpcode() == Instruction::FMul &&
        any_of(instruction.users(), IsaPred<BitCastInst>))
      instruction.setHasAllowContract(false);
}

} // namespace cj
