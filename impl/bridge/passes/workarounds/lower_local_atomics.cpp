// PTX has no atomic operations on local memory, but the code generator emits one for a
// compare-and-swap. This pass turns such operations into plain loads and stores. It is sound
// because no other thread can reach a thread's local memory.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

using namespace llvm;

namespace cj {
namespace {

bool isLocal(const Value *address) {
  SmallVector<const Value *, 2> objects;
  getUnderlyingObjects(address, objects, nullptr, /*MaxLookup=*/0);
  return all_of(objects, [](const Value *object) {
    return isLocalOrByValue(object) || isa<ConstantPointerNull, UndefValue>(object) ||
           object->getType()->getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_LOCAL;
  });
}

} // namespace

void lowerLocalAtomics(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (!isa<AtomicCmpXchgInst, AtomicRMWInst>(instruction) || !isLocal(instruction.getOperand(0)))
      continue;
    if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) lowerAtomicCmpXchgInst(swap);
    else lowerAtomicRMWInst(cast<AtomicRMWInst>(&instruction));
  }
}

} // namespace cj
