// Gives a kernel a local copy of each struct parameter that it may change. A parameter is a copy of
// the argument already, so one more copy is sound.
//
// The code generator would make the copy itself, but first it takes every pointer that is loaded
// from the parameter for a global one, even if the kernel has stored a shared or local address
// there. It also crashes on an atomic operation on a parameter.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

using namespace llvm;

namespace cj {

bool copyChangedParameters(Function &kernel) {
  bool changed = false;
  for (Argument &argument : kernel.args()) {
    if (!isKernel(kernel) || !argument.hasByValAttr() || argument.onlyReadsMemory() ||
        argument.hasAttribute("nvvm.grid_constant") || allUsesOfAddress(argument, onlyReadsThrough))
      continue;
    IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
    Type *type = argument.getParamByValType();
    AllocaInst *copy = builder.CreateAlloca(type);
    copy->setAlignment(std::max(copy->getAlign(), argument.getParamAlign().valueOrOne()));
    argument.replaceAllUsesWith(copy);
    builder.CreateMemCpy(copy, copy->getAlign(), &argument, argument.getParamAlign(),
                         kernel.getDataLayout().getTypeAllocSize(type).getFixedValue());
    changed = true;
  }
  return changed;
}

} // namespace cj
