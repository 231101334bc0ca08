// Applies --restrict and --maxrregcount to a kernel. With the first, the user promises that the
// kernel's pointers do not alias.
#include "bridge/passes/passes.h"

using namespace llvm;

namespace cj {

void configureKernel(Function &kernel, const cj_bridge_lowering &lowering) {
  if (lowering.restrict_pointers)
    for (Argument &argument : kernel.args())
      if (argument.getType()->isPointerTy() && !argument.hasByValAttr())
        argument.addAttr(Attribute::NoAlias);
  // A kernel's own launch bounds take priority over the option.
  if (lowering.max_registers && !kernel.hasFnAttribute("nvvm.maxntid") &&
      !kernel.hasFnAttribute("nvvm.maxnreg"))
    kernel.addFnAttr("nvvm.maxnreg", std::to_string(lowering.max_registers));
}

} // namespace cj
