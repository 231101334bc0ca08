// The virtual table of an abstract class names a function of the C++ run-time library for each pure
// or deleted member. No device has that library. Calling such a member is undefined, so it traps.
#include "bridge/passes/passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace cj {

void definePureVirtual(Module &module) {
  for (StringRef name : {"__cxa_pure_virtual", "__cxa_deleted_virtual"}) {
    Function *function = module.getFunction(name);
    if (!function || !function->isDeclaration()) continue;
    function->setLinkage(GlobalValue::InternalLinkage);
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
    builder.CreateIntrinsic(Intrinsic::trap, {});
    builder.CreateUnreachable();
  }
}

} // namespace cj
