// When LLVM infers address spaces, it assumes that a constant pointer belongs to any of them. So
// `p ? shared : nullptr` becomes a shared address, and on sm_90 its null turns into the start of
// shared memory. An offset from null, or a choice between two functions, can make the same pass
// crash (LLVM's report 171890). So can a pointer that is made only of undefined values, as in a
// branch that is never taken.
//
// This pass wraps those constants in a freeze, which keeps their value and hides what they are.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cj {
namespace {

bool isFixedAddress(const Value *value) {
  return isa<ConstantPointerNull, ConstantExpr, Function>(value) &&
         value->getType() == PointerType::getUnqual(value->getContext()) &&
         !isa<GlobalVariable>(getUnderlyingObject(value));
}

// Only a null that meets global pointers is safe, because global addresses equal generic ones.
bool mayBeMoved(const Instruction &pointer) {
  auto isOtherThanNull = [](const Value *operand) {
    return isFixedAddress(operand) && !isa<ConstantPointerNull>(operand);
  };
  SmallVector<const Value *, 4> objects;
  getUnderlyingObjects(&pointer, objects, nullptr, /*MaxLookup=*/0);
  return any_of(pointer.operand_values(), isOtherThanNull) ||
         any_of(objects, [](const Value *object) {
           return isLocalOrByValue(object) ||
                  object->getType()->getPointerAddressSpace() > NVPTXAS::ADDRESS_SPACE_GLOBAL;
         });
}

bool isUndefinedAddress(const Value *value) {
  return isa<UndefValue>(value) && value->getType() == PointerType::getUnqual(value->getContext());
}

bool hasOnlyConstantOrigins(const Instruction &pointer) {
  SmallVector<const Value *, 4> objects;
  getUnderlyingObjects(&pointer, objects, nullptr, /*MaxLookup=*/0);
  return all_of(objects, [](const Value *object) {
    return isUndefinedAddress(object) || isFixedAddress(object);
  });
}

void hideOperands(Instruction &pointer, function_ref<bool(const Value *)> mustBeHidden) {
  // A phi must have one value for each block, however many edges come from it.
  SmallDenseMap<Value *, Value *> hidden;
  BasicBlock &entry = pointer.getFunction()->getEntryBlock();
  for (Use &operand : pointer.operands()) {
    if (!mustBeHidden(operand)) continue;
    Value *&frozen = hidden[operand];
    if (!frozen) frozen = new FreezeInst(operand, "", entry.begin());
    operand = frozen;
  }
}

} // namespace

void hideNullPointers(Function &function) {
  for (Instruction &instruction : instructions(function)) {
    if (!isa<GetElementPtrInst, PHINode, SelectInst>(instruction) ||
        !instruction.getType()->isPointerTy())
      continue;
    if (any_of(instruction.operand_values(), isUndefinedAddress) &&
        hasOnlyConstantOrigins(instruction))
      hideOperands(instruction, isUndefinedAddress);
    if (none_of(instruction.operand_values(), isFixedAddress)) continue;
    bool hasNoOther = none_of(instruction.operand_values(), [](const Value *operand) {
      return operand->getType()->isPointerTy() && !isFixedAddress(operand);
    });
    if (hasNoOther || mayBeMoved(instruction)) hideOperands(instruction, isFixedAddress);
  }
}

} // namespace cj
