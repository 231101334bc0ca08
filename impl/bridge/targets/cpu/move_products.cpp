// The code generator fuses a product with its sum only if the two are in one block. A check, or a
// masked access for which the processor has no instruction, would come between them and change the
// result.
#include "bridge/targets/cpu/cpu.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cj {

void moveProductsToSums(Function &function) {
  SmallVector<Instruction *> products;
  for (Instruction &product : instructions(function)) {
    if (product.getOpcode() != Instruction::FMul || !product.hasOneUse()) continue;
    Instruction *sum = product.user_back();
    if (sum->getParent() == product.getParent() &&
        is_contained({Instruction::FAdd, Instruction::FSub}, sum->getOpcode()))
      products.push_back(&product);
  }
  for (Instruction *product : products) product->moveBefore(product->user_back()->getIterator());
}

} // namespace cj
