// Applies --strip, by renaming the symbols that the host cannot look up. LLVM adds a number to
// each, so the names stay distinct.
#include "bridge/passes/passes.h"
#include "bridge/support/rewriting.h"

using namespace llvm;

namespace cj {

void stripPrivateNames(Module &module) {
  for (GlobalObject &object : module.global_objects()) {
    const auto *variable = dyn_cast<GlobalVariable>(&object);
    bool hostKnowsIt = variable && variable->isExternallyInitialized();
    if ((object.hasLocalLinkage() && !hostKnowsIt) || (object.isDeclaration() && isShared(object)))
      object.setName("__s");
  }
}

} // namespace cj
