// Makes every symbol of a whole program private except those that the host can look up. This is
// sound because nothing else can refer to them, and it lets the optimiser remove or change them.
#include "bridge/passes/passes.h"

#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {

void keepOnly(Module &module, const StringSet<> &exported) {
  for (GlobalObject &object : module.global_objects()) {
    if (object.isDeclaration() || object.getName().starts_with("llvm.")) continue;
    if (exported.contains(object.getName())) {
      object.setLinkage(GlobalValue::ExternalLinkage);
      object.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
    } else if (!object.hasLocalLinkage()) {
      object.setLinkage(GlobalValue::InternalLinkage);
    }
  }
}

} // namespace cj
