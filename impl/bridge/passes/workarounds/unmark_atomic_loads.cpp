// If a kernel only reads some memory, the code generator sends every load from it through the
// read-only cache, and crashes if the load is atomic. This pass removes noalias from the kernel's
// parameter, so that the memory is no longer known to be read-only. A constant cannot change, so an
// atomic load of one becomes a plain load.
#include "bridge/passes/workarounds/workarounds.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cj {

void unmarkAtomicLoads(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    auto *load = dyn_cast<LoadInst>(&instruction);
    if (!load || load->isSimple()) continue;
    SmallVector<const Value *, 2> objects;
    getUnderlyingObjects(load->getPointerOperand(), objects, nullptr, /*MaxLookup=*/0);
    for (const Value *object : objects)
      if (const auto *parameter = dyn_cast<Argument>(object))
        function.removeParamAttr(parameter->getArgNo(), Attribute::NoAlias);
    if (all_of(objects, [](const Value *object) {
          return isa<GlobalVariable>(object) && cast<GlobalVariable>(object)->isConstant();
        }))
      load->setAtomic(AtomicOrdering::NotAtomic);
  }
}

} // namespace cj
