// The code generator crashes if a kernel only reads a struct parameter but compares an address
// within it, as `if (this != &other)` does. It handles the same address if it went through a
// select, so this pass adds one whose arms are equal.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

using namespace llvm;

namespace cj {

void hideParameterAddresses(Function &function) {
  SmallVector<Use *> compared;
  for (Argument &argument : function.args())
    if (isKernel(function) && argument.hasByValAttr())
      allUsesOfAddress(argument, [&](Use &use) {
        if (!isa<LoadInst, StoreInst, CallInst, PtrToIntInst>(use.getUser()))
          compared.push_back(&use);
        return true;
      });
  for (Use *use : compared)
    *use = SelectInst::Create(ConstantInt::getTrue(function.getContext()), *use, *use, "",
                              cast<Instruction>(use->getUser())->getIterator());
}

} // namespace cj
