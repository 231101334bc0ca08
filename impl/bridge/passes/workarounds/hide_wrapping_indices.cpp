// Two passes of the code generator assume that an index does not wrap around. One moves the 3 out
// of p[(signed char)(c + 3)] (LLVM's reports 183402 and 221381). The other merges the loads of
// elements that lie 4 GiB apart (223500). This pass puts an operation that changes nothing between
// such a sum and its use, and neither pass looks through it.
#include "bridge/passes/workarounds/workarounds.h"
#include "bridge/support/rewriting.h"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace cj {
namespace {

bool isSum(const Value *value) {
  const auto *operation = dyn_cast<BinaryOperator>(value);
  return operation &&
         is_contained({Instruction::Add, Instruction::Sub, Instruction::Or, Instruction::Xor},
                      operation->getOpcode());
}

// Whether the value is a sum that is narrower than an int, or was truncated from a wider sum.
bool wrapsUnseen(const Value *value) {
  if (const auto *cut = dyn_cast<TruncInst>(value)) return isSum(cut->getOperand(0));
  return isSum(value) && value->getType()->getIntegerBitWidth() < 32;
}

// Whether the value adds a constant that moves the address by 2 GiB or more.
bool jumpsFar(const Value *value, uint64_t stride) {
  const auto *step =
      isSum(value) ? dyn_cast<ConstantInt>(cast<User>(value)->getOperand(1)) : nullptr;
  return step && step->getBitWidth() == 32 &&
         SaturatingMultiply(step->getValue().abs().getZExtValue(), stride) > INT32_MAX;
}

void hide(Use &index, uint64_t stride, bool extended, SmallPtrSetImpl<Use *> &seen) {
  auto *step = dyn_cast<Instruction>(index);
  if (!step || !step->getType()->isIntegerTy() || !seen.insert(&index).second) return;
  IRBuilder<> builder(cast<Instruction>(index.getUser()));
  if (extended && wrapsUnseen(step)) index = builder.CreateFreeze(step);
  else if (extended && jumpsFar(step, stride))
    index = emitPtx(builder, "mov.b32 $0, $1;", step->getType(), step);
  else if (isSum(step) || isa<SExtInst, ZExtInst, TruncInst>(step))
    for (Use &operand : step->operands())
      hide(operand, stride, extended || isa<SExtInst, ZExtInst>(step), seen);
}

} // namespace

void hideWrappingIndices(Function &function) {
  SmallPtrSet<Use *, 32> seen;
  for (Instruction &instruction : instructions(function)) {
    auto *address = dyn_cast<GetElementPtrInst>(&instruction);
    if (!address) continue;
    gep_type_iterator type = gep_type_begin(address);
    for (Use &index : address->indices()) {
      if (type.isSequential())
        hide(index, type.getSequentialElementStride(function.getDataLayout()), false, seen);
      ++type;
    }
  }
}

} // namespace cj
