// Lets LLVM move an approximate division, root or logarithm out of a branch, and so out of a loop.
// It is sound because no floating-point instruction traps on a GPU.
#include "bridge/passes/passes.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {

void speculateApproximations(Module &module) {
  for (Function &function : module)
    if (StringRef name = function.getName();
        name.consume_front("llvm.nvvm.") &&
        (name.contains(".approx") || name.starts_with("div.full")))
      function.setSpeculatable();
}

} // namespace cj
