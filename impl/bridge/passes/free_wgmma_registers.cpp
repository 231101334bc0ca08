// Unless a kernel says how many blocks must fit on a multiprocessor, NVIDIA's assembler saves
// registers by making loads wait for each other. That gains nothing beside wgmma, whose sums
// already take most of the registers. This pass asks for one block. That is sound because any
// kernel that can be launched meets it.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cj {

void freeWgmmaRegisters(Function &kernel) {
  if (!kernel.hasFnAttribute("nvvm.maxntid") || kernel.hasFnAttribute("nvvm.minctasm") ||
      kernel.hasFnAttribute("nvvm.maxnreg"))
    return;
  if (any_of(instructions(kernel),
             [](const Instruction &each) { return isAssemblyWith(each, "wgmma.mma_async"); }))
    kernel.addFnAttr("nvvm.minctasm", "1");
}

} // namespace cj
