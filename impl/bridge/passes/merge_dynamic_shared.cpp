// All `extern __shared__` arrays start at one address, but LLVM takes variables with different
// names to be different memory, and reorders their accesses. This pass makes them one variable,
// which CUDA's guide says they are. As under NVRTC, that variable is aligned to at least 16 bytes.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

using namespace llvm;

namespace cj {

void mergeDynamicShared(Module &module, bool wholeProgram) {
  GlobalVariable *first = nullptr;
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    if (!isShared(variable) || !variable.isDeclaration()) continue;
    // Until the link, a declaration with a size may stand for a variable of another object.
    if (!wholeProgram && !variable.getValueType()->isEmptyTy()) continue;
    if (!first) first = &variable;
    first->setAlignment(
        std::max({Align(16), first->getAlign().valueOrOne(), variable.getAlign().valueOrOne()}));
    if (first == &variable) continue;
    variable.replaceAllUsesWith(first);
    variable.eraseFromParent();
  }
}

} // namespace cj
