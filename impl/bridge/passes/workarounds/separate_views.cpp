// LLVM's load and store vectoriser takes two addresses with the same base and the same index to be
// equal, without comparing their element types. It then reads ((float4 *)p)[i].x where the kernel
// asked for p[i].
//
// This pass gives each further element type its own copy of the base, as an offset of zero. The
// vectoriser's other ways to compare addresses are correct, and they see through that offset.
#include "bridge/passes/workarounds/workarounds.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

using namespace llvm;

namespace cj {
namespace {

Value *copyOf(Value *base, Function &function) {
  auto *definition = dyn_cast<Instruction>(base);
  BasicBlock::iterator where = function.getEntryBlock().begin();
  if (definition) where = definition->getInsertionPointAfterDef().value_or(where);
  Type *byte = Type::getInt8Ty(function.getContext());
  return GetElementPtrInst::Create(
      byte, base, ConstantInt::get(function.getDataLayout().getIndexType(base->getType()), 0), "",
      where);
}

} // namespace

void separateViews(Function &function) {
  DenseMap<Value *, Type *> firstType;
  DenseMap<std::pair<Value *, Type *>, Value *> copies;
  for (Instruction &instruction : instructions(function)) {
    auto *address = dyn_cast<GetElementPtrInst>(&instruction);
    // The faulty comparison applies only where the last index was widened.
    if (!address || !isa<SExtInst, ZExtInst>(address->getOperand(address->getNumIndices())))
      continue;
    Value *base = address->getPointerOperand();
    Type *type = address->getSourceElementType();
    if (firstType.try_emplace(base, type).first->second == type) continue;
    Value *&copy = copies[{base, type}];
    if (!copy) copy = copyOf(base, function);
    address->setOperand(GetElementPtrInst::getPointerOperandIndex(), copy);
  }
}

} // namespace cj
